from gate import is_open


def test_open():
    assert is_open(9)
