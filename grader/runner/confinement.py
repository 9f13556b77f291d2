"""Landlock and seccomp: what a student's code may touch on Linux. Prepared once, for many forks."""

import ctypes
import errno
import os
import signal
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy
import py_landlock as landlock
import pyseccomp as seccomp
from py_landlock.abi import get_supported_fs

import grader

FS = landlock.AccessFs
READ = FS.READ_FILE | FS.READ_DIR
SCRATCH = (
    READ | FS.WRITE_FILE | FS.TRUNCATE | FS.MAKE_REG | FS.MAKE_DIR | FS.REMOVE_FILE | FS.REMOVE_DIR
)
SYSTEM = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /etc/ld.so.cache "
    "/dev/urandom /sys/devices/system/cpu"
)

# All that is not listed fails, so a system call that a later kernel adds is closed too.
SYSCALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect mbind
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack pause alarm setitimer
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    poll ppoll select pselect6 nanosleep clock_nanosleep restart_syscall
    clock_gettime clock_getres gettimeofday time times getrusage getrandom sysinfo uname getrlimit
    getpid gettid getppid getuid geteuid getgid getegid exit exit_group
"""
CLONE_THREAD = 0x10000
MADV_HWPOISON = 100  # from here on, root's advice reaches other processes' memory
# Duplicate, get flags, close on exec; not F_SETOWN, which signals.
HARMLESS_FCNTL = (0, 1, 2, 3, 1030)
HARMLESS_IOCTL = (0x5450, 0x5451)  # FIONCLEX, FIOCLEX
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 1, 22, 38, 2


class _Filter(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


class Confinement:
    def __init__(self, scratch: str, private: Iterable[str] | None, with_kit: bool = False) -> None:
        """With None for `private`, only system calls are confined, and no file."""
        self._ruleset = None if private is None else _file_rules(scratch, private, with_kit)
        instructions = _syscall_rules()
        self._filter = _Filter(len(instructions) // 8, instructions)
        self._prctl = ctypes.CDLL(None, use_errno=True).prctl
        self._prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]

    def enter(self) -> None:
        """Confine this process for good."""
        self._set(PR_SET_PDEATHSIG, signal.SIGKILL)
        self._set(PR_SET_NO_NEW_PRIVS, 1)
        if self._ruleset is not None:
            landlock.restrict_self(self._ruleset, None)
            os.close(self._ruleset)  # or the student could add rules for the next child
        self._set(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self._filter))

    def _set(self, option: int, first: int, second: int = 0) -> None:
        if self._prctl(option, first, second, 0, 0):
            raise OSError(ctypes.get_errno(), f"prctl({option}) was refused")


def _file_rules(scratch: str, private: Iterable[str], with_kit: bool) -> landlock.RulesetFd:
    handled = get_supported_fs(landlock.get_abi_version())
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=handled))
    # The kit's own package can derive every answer, so no copy of it may be read.
    kits = [*grader.__path__, *(f"{folder}/grader" for folder in _site_packages())]
    kits, libraries = ([], [*kits, *_libraries()]) if with_kit else (kits, _libraries())
    hidden = {os.path.realpath(path) for path in [*private, *kits] if os.access(path, os.F_OK)}
    rules = [(scratch, SCRATCH), (os.devnull, FS.READ_FILE | FS.WRITE_FILE)]
    for path, access in [*rules, *_readable(libraries, hidden)]:
        with suppress(FileNotFoundError, PermissionError):
            descriptor = os.open(path, os.O_PATH)
            rule = landlock.PathBeneathAttr(allowed_access=access & handled, parent_fd=descriptor)
            landlock.add_rule(ruleset, rule)
            os.close(descriptor)
    return ruleset


def _site_packages() -> list[str]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [*site.getsitepackages([sys.prefix, sys.base_prefix]), *user]


def _libraries() -> list[str]:
    """Not all of `sys.path`: an editable install puts a whole checkout there."""
    return [
        *SYSTEM.split(),
        *_site_packages(),
        *(f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)),
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")),
        *(str(Path(module.__path__[0]).parent) for module in (numpy, msgspec)),
    ]


def _readable(roots: list[str], hidden: set[str]) -> Iterator[tuple[str, landlock.AccessFs]]:
    """Landlock can only allow, so a path is hidden by allowing all that stands beside it."""
    above_hidden = {str(parent) for path in hidden for parent in Path(path).parents}
    inside_hidden = tuple(path + os.sep for path in hidden)
    waiting = [(os.path.realpath(root), Path(root).is_dir()) for root in roots]
    seen = set(hidden)
    while waiting:
        path, is_folder = waiting.pop()
        if path in seen:
            continue
        seen.add(path)
        if path not in above_hidden:
            yield path, READ if is_folder else FS.READ_FILE
            continue
        yield path, FS.READ_DIR
        for entry in os.scandir(path):
            target = os.path.realpath(entry) if entry.is_symlink() else entry.path
            if not (entry.is_symlink() and target.startswith(inside_hidden)):
                waiting.append((target, entry.is_dir()))


def _syscall_rules() -> bytes:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg, action: int = seccomp.ALLOW) -> None:
        if seccomp.resolve_syscall(seccomp.system_arch(), name) >= 0:
            rules.add_rule(action, name, *conditions)

    for name in SYSCALLS.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a read-only open with O_TRUNC empty the file.
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for writing in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, writing))
    for name, commands in (("fcntl", HARMLESS_FCNTL), ("ioctl", HARMLESS_IOCTL)):
        for command in commands:
            allow(name, seccomp.Arg(1, seccomp.EQ, command))
    allow("madvise", seccomp.Arg(2, seccomp.LT, MADV_HWPOISON))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))  # read only
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    allow("clone3", action=seccomp.ERRNO(errno.ENOSYS))  # libc then tries `clone`
    with os.fdopen(os.memfd_create("filter"), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
