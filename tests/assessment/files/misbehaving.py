"""What a bad file can make a library do. A reader imports these by name."""

import os
import signal
import time


def spin(content, *args, **kwargs):
    while True:
        pass


def stall(content):
    time.sleep(60)


def crash(*args, **kwargs):
    os.kill(os.getpid(), signal.SIGSEGV)


def swell(content):
    return len(bytearray(3 * 2**30))


def chatter(content):
    print("A warning", flush=True)
    return os.getpid()


def last_bytes(content):
    content.seek(-3, os.SEEK_END)
    return content.read()
