"""Exact fits of any data, their derivations as data, and verdicts on claimed solutions."""
