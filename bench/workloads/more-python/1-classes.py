# Dataclasses, methods and properties.
from dataclasses import dataclass


@dataclass
class Order:
    item: str
    count: int
    price: float

    @property
    def total(self):
        return self.count * self.price

    def discounted(self, rate):
        return Order(self.item, self.count, round(self.price * (1 - rate), 2))


orders = [Order(f"item{i % 500}", i % 9, i % 1000 / 10) for i in range(150_000)]
print(round(sum(order.discounted(0.15).total for order in orders if order.count), 1))
