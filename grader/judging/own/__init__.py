"""An instructor's own exercises, judged by their pytest files.

Three processes take part. The student's child runs the answer. A second confined child, the
bench, keeps the tests collected from one student to the next. The judge carries calls between them.
"""
