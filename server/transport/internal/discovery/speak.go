package discovery

import "time"

// maxFarewell is how many waiting datagrams are still sent at the end.
const maxFarewell = 100

func (c *Channel) say(l letter) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.post(&c.prompt, l)
}

// post queues a letter. The channel must be locked.
func (c *Channel) post(box *outbox, l letter) {
	box.push(l)
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// speak sends heartbeats and letters until the channel closes.
func (c *Channel) speak() {
	heartbeat := time.NewTicker(HeartbeatInterval)
	defer heartbeat.Stop()
	for {
		wake, rested := c.wake, (<-chan time.Time)(nil)
		if c.sendBatch() == batchSize {
			wake, rested = nil, time.After(batchInterval)
		}
		select {
		case <-wake:
		case <-rested:
		case <-heartbeat.C:
			c.send(letter{kind: Kind_HEARTBEAT})
			c.renew(time.Now())
		case <-c.done:
			return
		}
	}
}

// renew queues a round of our offers, and forgets the peers that have fallen silent.
func (c *Channel) renew(now time.Time) {
	c.mu.Lock()
	for _, r := range c.offers.list("") {
		c.routine.push(letter{kind: Kind_ADVERTISE, record: r})
	}
	changed := c.others.forget(func(_ string, p *peer) bool { return now.Sub(p.heard) > silenceLimit })
	c.mu.Unlock()
	if changed {
		c.events.Changed()
	}
}

func (c *Channel) sendBatch() (sent int) {
	for ; sent < batchSize; sent++ {
		l, ok := c.nextLetter()
		if !ok {
			break
		}
		c.send(l)
	}
	return sent
}

func (c *Channel) nextLetter() (letter, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, box := range []*outbox{&c.prompt, &c.routine} {
		for l, ok := box.pop(); ok; l, ok = box.pop() {
			if l.kind != Kind_ADVERTISE || c.offers.has(l.record) {
				return l, true
			}
		}
	}
	return letter{}, false
}

// farewell ends with BYE, which withdraws every offer. It does not end subscriptions
// in Gazebo's eyes, so those that have just ended are still told of.
func (c *Channel) farewell() {
	c.mu.Lock()
	waiting := c.prompt.letters
	c.prompt = outbox{}
	c.mu.Unlock()
	for _, l := range waiting[:min(len(waiting), maxFarewell)] {
		if l.kind == Kind_END_CONNECTION {
			c.send(l)
		}
	}
	c.send(letter{kind: Kind_BYE})
}

func (c *Channel) send(l letter) {
	if err := c.socket.send(l.datagram()); err != nil {
		c.failure.Do(func() { c.events.Failed(err) })
	}
}
