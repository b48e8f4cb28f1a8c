from hotel.rooms import Desk, rate
