package transport

// queue is a first-in, first-out ring that grows as needed and keeps its storage.
type queue[T any] struct {
	ring       []T
	head, size int
}

func (q *queue[T]) push(item T) {
	if q.size == len(q.ring) {
		grown := make([]T, max(4, 2*q.size))
		n := copy(grown, q.ring[q.head:])
		copy(grown[n:], q.ring[:q.head])
		q.ring, q.head = grown, 0
	}
	q.ring[(q.head+q.size)%len(q.ring)] = item
	q.size++
}

func (q *queue[T]) pop() (item T, ok bool) {
	if q.size == 0 {
		return item, false
	}
	item, q.ring[q.head] = q.ring[q.head], item
	q.head = (q.head + 1) % len(q.ring)
	q.size--
	return item, true
}
