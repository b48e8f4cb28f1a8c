def change(paid, price):
    return paid - price


class Drawer:
    def is_low(self, coins):
        return coins < 5
