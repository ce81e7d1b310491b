package discovery

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
)

// unplugged returns a channel with no sockets, on a host whose LAN address is 192.0.2.1.
func unplugged(hostOnly bool) *Channel {
	return &Channel{
		socket: &socket{process: "me", hostOnly: hostOnly, host: host{
			addresses: []netip.Addr{netip.MustParseAddr("192.0.2.1")}, listed: time.Now().Add(time.Hour),
		}},
		prefix: "@/p@", others: directory{peers: map[string]*peer{}},
		events: Events{Offered: func(*Record) {}, Changed: func() {}},
	}
}

func about(kind Kind, change func(*Record)) *Datagram {
	r := &Record{Name: "@/p@/a", Address: "tcp://127.0.0.1:1", Process: "peer", Node: "n", Scope: Record_ALL}
	if change != nil {
		change(r)
	}
	return &Datagram{Version: wireVersion, Process: "peer", Kind: kind, Content: &Datagram_Record{Record: r}}
}

func TestWhichOffersAreBelieved(t *testing.T) {
	at := func(address string) func(*Record) { return func(r *Record) { r.Address = address } }
	for name, c := range map[string]struct {
		change              func(*Record)
		open, foreign, want bool
	}{
		"loopback":                    {want: true},
		"this host's LAN address":     {change: at("tcp://192.0.2.1:1"), want: true},
		"a relayed foreign address":   {change: at("tcp://192.0.2.2:1")},
		"a foreign address when open": {change: at("tcp://192.0.2.2:1"), open: true, foreign: true, want: true},
		"another host's loopback":     {open: true, foreign: true},
		"a host name":                 {change: at("tcp://localhost:1"), open: true},
		"another protocol":            {change: at("127.0.0.1:1")},
		"another partition":           {change: func(r *Record) { r.Name = "@/pp@/a" }},
		"another's process":           {change: func(r *Record) { r.Process = "other" }},
		"the scope of a process":      {change: func(r *Record) { r.Scope = Record_PROCESS }},
		"the scope of this host":      {change: func(r *Record) { r.Scope = Record_HOST }, want: true},
		"the scope of another host":   {change: func(r *Record) { r.Scope, r.Address = Record_HOST, "tcp://192.0.2.2:1" }, open: true, foreign: true},
	} {
		channel := unplugged(!c.open)
		channel.receive(about(Kind_ADVERTISE, c.change), !c.foreign)
		if got := len(channel.Offers("")) == 1; got != c.want {
			t.Errorf("%s: believed = %v", name, got)
		}
	}
}

func TestOffersEndByWithdrawalGoodbyeOrSilence(t *testing.T) {
	for name, end := range map[string]func(*Channel){
		"withdrawal": func(c *Channel) { c.receive(about(Kind_UNADVERTISE, nil), true) },
		"goodbye":    func(c *Channel) { c.receive(&Datagram{Process: "peer", Kind: Kind_BYE}, true) },
		"silence":    func(c *Channel) { c.renew(time.Now().Add(silenceLimit + time.Second)) },
	} {
		c := unplugged(true)
		start := time.Now()
		c.receive(about(Kind_ADVERTISE, nil), true)
		c.receive(about(Kind_ADVERTISE, nil), true)
		c.renew(start.Add(silenceLimit))
		before := len(c.Offers("@/p@/a"))
		end(c)
		if after := len(c.Offers("")); before != 1 || after != 0 || c.others.offers.bytes != 0 {
			t.Errorf("%s: %d offers before and %d after, in %d bytes", name, before, after, c.others.offers.bytes)
		}
	}
}

func TestAFloodOfQuestionsEarnsOneAnswerAheadOfTheRoutine(t *testing.T) {
	c := unplugged(true)
	first, asked, withdrawn := &Record{Name: "@/p@/first"}, &Record{Name: "@/p@/asked"}, &Record{Name: "@/p@/withdrawn"}
	for _, r := range []*Record{first, asked, withdrawn} {
		c.Offer(r)
	}
	c.Withdraw(withdrawn)
	for range 1000 {
		c.receive(&Datagram{Process: "peer", Kind: Kind_SUBSCRIBE, Content: &Datagram_Query{Query: &Query{Name: asked.GetName()}}}, true)
	}
	var sent []letter
	for l, ok := c.nextLetter(); ok; l, ok = c.nextLetter() {
		sent = append(sent, l)
	}
	want := []letter{{Kind_ADVERTISE, asked, ""}, {Kind_ADVERTISE, first, ""}, {Kind_ADVERTISE, asked, ""}, {Kind_UNADVERTISE, withdrawn, ""}}
	if !slices.Equal(sent, want) {
		t.Errorf("sent %v", sent)
	}
}

func TestAFloodOfOffersTakesBoundedMemory(t *testing.T) {
	c, name := unplugged(true), "@/p@/"+strings.Repeat("x", 60_000)
	for range 1000 {
		c.receive(about(Kind_ADVERTISE, func(r *Record) { r.Name, r.Node = name, NewUUID() }), true)
	}
	if kept := len(c.Offers("")); kept == 0 || (kept-1)*len(name) > maxTableBytes {
		t.Errorf("%d offers were kept", kept)
	}
}

func TestMalformedDatagramsAreDropped(t *testing.T) {
	good := encode(about(Kind_ADVERTISE, nil))
	if !proto.Equal(decode(good), about(Kind_ADVERTISE, nil)) {
		t.Fatalf("a good datagram came back as %v", decode(good))
	}
	for name, data := range map[string][]byte{
		"empty": nil, "cut short": good[:len(good)-1], "too long": append(slices.Clone(good), 0), "not protobuf": {2, 0, 0xFF, 0xFF},
		"with statistics": encode(&Datagram{Version: 110, Process: "peer"}), "from nobody": encode(&Datagram{Version: wireVersion}),
	} {
		if d := decode(data); d != nil {
			t.Errorf("%s: read as %v", name, d)
		}
	}
}

func FuzzDatagram(f *testing.F) {
	for kind := range Kind_name {
		f.Add(encode(about(Kind(kind), nil))[lengthSize:])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		decode(body)
		d := decode(append(binary.LittleEndian.AppendUint16(nil, uint16(len(body))), body...))
		if d == nil {
			return
		}
		c := unplugged(true)
		c.Offer(&Record{Name: "@/p@/a"})
		c.receive(about(Kind_ADVERTISE, nil), true)
		c.receive(d, true)
		for _, offer := range c.Offers("") {
			if _, ok := c.Resolve(offer.GetAddress()); !ok || !strings.HasPrefix(offer.GetName(), "@/p@/") {
				t.Errorf("believed %v", offer)
			}
		}
		c.renew(time.Now().Add(time.Hour))
		if left := len(c.others.peers) + c.others.offers.bytes + c.others.subscribers.bytes; left != 0 {
			t.Errorf("a silent peer leaves %+v", c.others)
		}
	})
}
