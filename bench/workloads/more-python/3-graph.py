# Shortest paths on a grid, with a heap and a set.
import heapq

SIZE = 250
queue, seen, total = [(0, (0, 0))], set(), 0
while queue:
    distance, (x, y) = heapq.heappop(queue)
    if (x, y) not in seen:
        seen.add((x, y))
        total += distance
        for a, b in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if 0 <= a < SIZE and 0 <= b < SIZE:
                heapq.heappush(queue, (distance + (a * 7 + b * 13) % 10, (a, b)))
print(total)
