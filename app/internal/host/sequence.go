package host

// Sequence keeps work on other goroutines in the order in which the UI thread asked for it,
// so that an earlier write to a file cannot undo a later one.
type Sequence struct{ last <-chan struct{} }

// Next returns a function that waits for the earlier ones and then does work. It must be called, once.
func (s *Sequence) Next(work func()) func() {
	earlier, done := s.last, make(chan struct{})
	s.last = done
	return func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		work()
	}
}
