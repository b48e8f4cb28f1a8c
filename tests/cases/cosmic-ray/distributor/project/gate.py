def is_open(hour):
    return hour and True
