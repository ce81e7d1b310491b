package zmtp

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// libzmqOpening is a SUB socket's, with the padding and the version 3.1 that libzmq sends.
var libzmqOpening = "\xff\x00\x00\x00\x00\x00\x00\x00\x01\x7f\x03\x01NULL" + strings.Repeat("\x00", 48) +
	"\x04\x19\x05READY\x0bSocket-Type\x00\x00\x00\x03SUB"

func reading(data string) *bufio.Reader { return bufio.NewReader(strings.NewReader(data)) }

func encoded(messages ...Message) string {
	var data bytes.Buffer
	w := bufio.NewWriterSize(&data, 16)
	for _, message := range messages {
		writeMessage(w, message)
	}
	w.Flush()
	return data.String()
}

func TestFramesAreThoseOfTheSpecification(t *testing.T) {
	long := strings.Repeat("x", 256)
	want := "\x01\x02ab" + "\x01\x00" + "\x02\x00\x00\x00\x00\x00\x00\x01\x00" + long
	if got := encoded(Message{[]byte("ab"), nil, []byte(long)}); got != want {
		t.Errorf("encoded as %.20q", got)
	}
}

func TestMessagesSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sent Message
		for i, length := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 255, 256, 5000, trustedLength + 1}), 1, 4).Draw(t, "lengths") {
			sent = append(sent, bytes.Repeat([]byte{byte(i)}, length))
		}
		const ping = "\x04\x05\x04PING"
		got, err := readMessage(reading(ping+encoded(sent)), 1<<30)
		if err != nil || !slices.EqualFunc(got, sent, bytes.Equal) {
			t.Fatalf("%d frames came as %d: %v", len(sent), len(got), err)
		}
	})
}

func TestOnlyAMatchingOpeningIsAccepted(t *testing.T) {
	if err := readOpening(reading(libzmqOpening), Pub); err != nil {
		t.Errorf("libzmq's opening: %v", err)
	}
	for name, change := range map[string][2]string{
		"version 2": {"\x7f\x03", "\x7f\x02"}, "a password": {"NULL\x00", "PLAIN"}, "another socket": {"SUB", "PUB"},
		"no signature": {"\xff", "G"}, "not a command": {"\x04\x19", "\x00\x19"}, "a long property": {"\x00\x03SUB", "\xff\x03SUB"},
		"a long name": {"\x0bSocket", "\xf0Socket"},
	} {
		if err := readOpening(reading(strings.Replace(libzmqOpening, change[0], change[1], 1)), Pub); !errors.Is(err, errMalformed) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestALengthAloneTakesLittleMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, cut := readMessage(reading("\x02\x00\x00\x00\x00\x20\x00\x00\x00abc"), 1<<30)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; !errors.Is(cut, io.ErrUnexpectedEOF) || taken > 4*trustedLength {
		t.Errorf("a frame that claims 512 MiB gave %v and took %d bytes", cut, taken)
	}
	for data, want := range map[string]error{
		"\x02\xff\xff\xff\xff\xff\xff\xff\xff": errTooLarge, strings.Repeat("\x01\x04abcd", 3): errTooLarge,
		strings.Repeat("\x01\x00", 99): errMalformed, "\x80\x00": errMalformed,
	} {
		if _, err := readMessage(reading(data), 10); !errors.Is(err, want) {
			t.Errorf("%.12q gave %v", data, err)
		}
	}
}

func FuzzConnection(f *testing.F) {
	f.Add([]byte(libzmqOpening + encoded(Message{[]byte("\x01@/p@/clock")})))
	f.Add([]byte(string(opening(Sub, "")) + encoded(Message{nil, make([]byte, 300)}, Message{{1}})))
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 1000
		r := reading(string(data))
		for err := readOpening(r, Pub); err == nil; {
			var message Message
			if message, err = readMessage(r, limit); err != nil {
				break
			}
			again, err := readMessage(reading(encoded(message)), limit)
			if len(message) == 0 || len(slices.Concat(message...)) > limit || err != nil || !slices.EqualFunc(again, message, bytes.Equal) {
				t.Fatalf("read %q, and again %q, %v", message, again, err)
			}
		}
	})
}

func TestEachNameHasItsOwnShareOfAQueue(t *testing.T) {
	l := newLink(t.Context(), Role{MaxQueued: 2})
	send := func(name string, size int) bool { return l.Send(Message{[]byte(name), make([]byte, size)}) }
	if got := []bool{send("a", 0), send("a", 0), send("a", 0), send("b", 0), send("c", maxQueuedBytes)}; !slices.Equal(got, []bool{true, true, false, true, false}) {
		t.Errorf("accepted %v", got)
	}
	if err := l.flush(bufio.NewWriter(io.Discard)); err != nil || !send("a", maxQueuedBytes+1) || send("b", 0) {
		t.Errorf("an empty queue must take one message of any size, and then no more (%v)", err)
	}
}

func TestCloseGivesUpOnAPeerThatDoesNotRead(t *testing.T) {
	pool, up := NewPool(), make(chan *Link)
	address, err := pool.Listen(netip.MustParseAddr("127.0.0.1"), Role{Socket: Pub}, func(l *Link) Handler {
		return Handler{Up: func() { up <- l }}
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, says := range []string{"", libzmqOpening} {
		peer, err := net.Dial("tcp", address.String())
		if err != nil {
			t.Fatal(err)
		}
		defer peer.Close()
		if _, err := io.WriteString(peer, says); err != nil {
			t.Fatal(err)
		}
	}
	(<-up).Send(Message{make([]byte, 32<<20)})
	if pool.Close(10 * time.Millisecond) {
		t.Error("Close claims that everything was read")
	}
	if pool.Dial(address, Role{}, Handler{}) != nil {
		t.Error("a closed pool dials")
	}
}
