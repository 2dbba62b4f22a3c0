"""Starts the runner. Python compiles this file on every start, and the others only for the list."""

import marshal
import sys


def main() -> None:
    text = sys.stdin.buffer.read().decode("utf-8", "surrogateescape")
    records = [record.split("\x1f") for record in text.split("\x1e")]
    data = {}
    for record in records:
        if record[0] == "D":
            data = marshal.loads(bytes.fromhex(record[1]))
    for name, code in data.get("runner", []):
        module = sys.modules[name] = type(sys)(name)
        exec(code, vars(module))

    from judge_job import JOB

    JOB.read(records, data)
    del text, records
    __import__("judge_run" if data else "judge_list").main()


main()
