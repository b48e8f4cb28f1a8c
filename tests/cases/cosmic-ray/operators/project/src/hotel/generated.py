def notice():
    return 1 + 1
