import unittest

from hotel import Desk, rate


class Rooms(unittest.TestCase):
    def test_rate(self):
        self.assertEqual(rate(1), "room")
        self.assertEqual(rate(9), "suite")

    def test_keys(self):
        self.assertIsNotNone(Desk().keys(["1"]))
