from gate import is_open


def check_open():
    assert is_open(9)
