package discovery

import (
	"net/netip"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"
)

// HeartbeatInterval is how often each process repeats its offers.
const HeartbeatInterval = time.Second

// Events are called on the channel's goroutines, with nothing locked.
type Events struct {
	// Offered gets each advertisement from the partition, repeats included.
	Offered func(*Record)
	// Changed follows each change to what is known.
	Changed func()
	// Failed gets the first failure to send.
	Failed func(error)
}

// Channel runs the protocol on one port: that of topics, or that of services.
// Records given to it or returned by it must not be changed.
type Channel struct {
	socket  *socket
	prefix  string
	events  Events
	wake    chan struct{}
	done    chan struct{}
	running sync.WaitGroup
	failure sync.Once

	mu                    sync.Mutex
	others                directory
	offers, subscriptions table
	// Somebody waits for what is in prompt, so it overtakes the routine repeats.
	prompt, routine outbox
}

// Open joins the multicast group. Nothing is heard or sent until Start.
func Open(settings Settings, port uint16, process string) (*Channel, error) {
	socket, err := openSocket(settings, port, process)
	if err != nil {
		return nil, err
	}
	return &Channel{
		socket: socket, prefix: settings.Prefix, others: directory{peers: map[string]*peer{}},
		wake: make(chan struct{}, 1), done: make(chan struct{}),
	}, nil
}

// Start begins to listen and to speak.
func (c *Channel) Start(events Events) {
	c.events = events
	c.running.Go(func() { c.socket.listen(c.receive) })
	c.running.Go(func() {
		c.speak()
		c.farewell()
		c.socket.close()
	})
}

// Close says goodbye, if the channel was started, and ends its goroutines.
func (c *Channel) Close() {
	close(c.done)
	c.running.Wait()
	c.socket.close()
}

// Resolve parses an address, and reports whether this process may connect to it.
// Even a datagram from this host can name another: a relay repeats foreign offers.
func (c *Channel) Resolve(text string) (netip.AddrPort, bool) {
	address, ok := parseAddress(text)
	return address, ok && (!c.socket.hostOnly || c.socket.host.owns(address.Addr()))
}

// Offer advertises a topic or a service until Withdraw.
func (c *Channel) Offer(r *Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.offers.put(r)
	c.post(&c.routine, letter{kind: Kind_ADVERTISE, record: r})
}

// Withdraw undoes Offer.
func (c *Channel) Withdraw(r *Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.offers.remove(r)
	c.post(&c.routine, letter{kind: Kind_UNADVERTISE, record: r})
}

// Subscribe records a subscription, for those who ask, until Unsubscribe.
func (c *Channel) Subscribe(r *Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subscriptions.put(r)
	c.post(&c.prompt, letter{kind: Kind_SUBSCRIBE, name: r.GetName()})
}

// Unsubscribe undoes Subscribe, and tells every publisher.
func (c *Channel) Unsubscribe(r *Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subscriptions.remove(r)
	c.post(&c.prompt, letter{kind: Kind_END_CONNECTION, record: r})
}

// Connected tells the publisher of an offer about a subscription. Gazebo's sends nothing until it knows.
func (c *Channel) Connected(subscription, offer *Record) {
	r := proto.CloneOf(subscription)
	r.Address = offer.GetAddress()
	r.Detail = &Record_Topic_{Topic: &Record_Topic{Publisher: offer.GetProcess(), Type: offer.GetTopic().GetType()}}
	c.say(letter{kind: Kind_NEW_CONNECTION, record: r})
}

// Ask makes those who offer a name say so now.
func (c *Channel) Ask(name string) { c.say(letter{kind: Kind_SUBSCRIBE, name: name}) }

// AskSubscribers makes every process list its subscriptions.
func (c *Channel) AskSubscribers() { c.say(letter{kind: Kind_SUBSCRIBERS_REQ}) }

// Offers returns what other processes offer under a name, or under every name for "".
func (c *Channel) Offers(name string) []*Record {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.others.offers.list(name)
}

// Subscribers is like Offers, for the subscriptions that other processes have told of.
// One that is known only for having connected has no address.
func (c *Channel) Subscribers(name string) []*Record {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.others.subscribers.list(name)
}

// Forget drops the offers at an address that has stopped answering. If it lives, it will repeat them.
func (c *Channel) Forget(address string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.others.offers.removeFunc(func(r *Record) bool { return r.GetAddress() == address })
}

// HeardAll reports whether a whole round of offers, from one heartbeat to the
// next, has come from each known peer.
func (c *Channel) HeardAll() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.others.peers {
		if p.heartbeats < 2 {
			return false
		}
	}
	return true
}
