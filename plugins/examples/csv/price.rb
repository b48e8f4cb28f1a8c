def price(count, each)
  each -= 5 if count >= 10
  count * each
end
