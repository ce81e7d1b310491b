package interoptest

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"
)

// The addresses are from ranges kept for documentation, and exist only inside the namespaces.
const (
	addressA = "192.0.2.1"
	addressB = "192.0.2.2"
)

// connect puts a cable between two hosts, on which each has an address and a device named after the other's.
func connect(a host, addressA string, b host, addressB string) {
	a.Helper()
	if err := a.ip(fmt.Sprintf("link add to%s type veth peer name to%s netns %d", addressB, addressA, b.threadID)); err != nil {
		a.Skip(err)
	}
	a.must(a.ip(fmt.Sprintf("address add %s/24 dev to%s", addressA, addressB)))
	b.must(b.ip(fmt.Sprintf("address add %s/24 dev to%s", addressB, addressA)))
	a.must(a.ip("link set up to" + addressB))
	b.must(b.ip("link set up to" + addressA))
}

func twoHosts(t *testing.T) (a, b host) {
	a, b = newHost(t).with("GZ_PARTITION=shared"), newHost(t).with("GZ_PARTITION=shared")
	connect(a, addressA, b, addressB)
	return a, b
}

func TestOnlyThisHostReachesAServerByDefault(t *testing.T) {
	t.Parallel()
	a, b := twoHosts(t)
	var ear *net.UDPConn
	var err error
	b.do(func() {
		device, _ := net.InterfaceByName("to" + addressA)
		ear, err = net.ListenMulticastUDP("udp4", device, &net.UDPAddr{IP: net.IPv4(239, 255, 0, 7), Port: 10317})
	})
	b.must(err)
	defer ear.Close()
	local, stranger := pergolaOn(a), pergolaOn(b.with("GZ_IP="+addressB))
	server := pergolaOn(a.with("GZ_RELAY=" + addressB)).serve("testdata/lab.sdf")
	a.eventually(server.stderr.holds(`GZ_RELAY="192.0.2.2" is ignored`))

	if topics := stranger.run("topic", "-l"); topics != "" {
		t.Errorf("another host sees\n%s", topics)
	}
	b.must(ear.SetReadDeadline(time.Now().Add(100 * time.Millisecond)))
	for buffer := make([]byte, 1<<16); ; {
		_, from, err := ear.ReadFromUDP(buffer)
		if err != nil {
			break
		}
		if from.IP.String() != addressB {
			t.Fatalf("another host heard a datagram from %v", from)
		}
	}

	// Once a program on this host listens to the cable, the server's socket gets the stranger's datagrams too.
	neighbour := a.with("GZ_IP="+addressA).start("pergola", "topic", "-e", "-t", "/model/arm/joint/elbow/cmd_vel")
	a.eventually(func() error {
		_, err := stranger.try("topic", "-t", "/model/arm/joint/elbow/cmd_vel", "-m", "Double", "-p", "data: 2")
		return err
	})
	a.eventually(neighbour.stdout.holds("data: 2"))
	local.step(100)
	if angle := local.tipAngle(); angle > 1e-9 {
		t.Errorf("a command from another host turned the elbow by %v", angle)
	}
	neighbour.kill()
	local.turnElbow()
	pergolaOn(a.with("GZ_IP=" + addressA)).turnElbow()
}

func TestGZIPOpensAServerToItsNetwork(t *testing.T) {
	t.Parallel()
	a, b := twoHosts(t)
	pergolaOn(a.with("GZ_IP=" + addressA)).serve("testdata/lab.sdf")
	pergolaOn(b.with("GZ_IP=" + addressB)).turnElbow()
	pergolaOn(a).turnElbow()
}

const farAddress = "198.51.100.2"

// routedHosts are joined by a router, which multicast does not cross.
func routedHosts(t *testing.T) (near, far host) {
	near, router := twoHosts(t)
	far = newHost(t).with("GZ_PARTITION=shared")
	connect(router, "198.51.100.1", far, farAddress)
	near.must(near.ip("route add default via " + addressB))
	far.must(far.ip("route add default via 198.51.100.1"))
	if _, err := router.start("sh", "-c", "echo 1 > /proc/sys/net/ipv4/ip_forward").wait(patience); err != nil {
		t.Skip(err)
	}
	return near.with("GZ_IP=" + addressA), far.with("GZ_IP=" + farAddress)
}

func TestARelayCrossesARouter(t *testing.T) {
	t.Parallel()
	near, far := routedHosts(t)
	pergolaOn(near).serve("testdata/lab.sdf")
	if services := pergolaOn(far).run("service", "-l"); services != "" {
		t.Fatalf("with no relay, the far host sees\n%s", services)
	}
	pergolaOn(far.with("GZ_RELAY=" + addressA)).turnElbow()
}

func TestAServerWithNoNetworkWarnsOnceAndRuns(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.must(h.ip("address flush dev lo"))
	server := h.start("pergola", "sim", "-s", "-r", "--iterations", "10", "--dump-poses", "-", "shapes")
	poses, err := server.wait(patience)
	h.must(err)
	if warnings := server.stderr.String(); strings.Count(warnings, "\n") != 1 || !strings.Contains(warnings, "cannot reach other processes") ||
		!strings.Contains(poses, `"iterations": 10`) {
		t.Errorf("the server said %q and printed %.80q", warnings, poses)
	}
	if _, err := pergolaOn(h).try("topic", "-l"); err == nil {
		t.Error("a tool with no network claims to have listed the topics")
	}
}
