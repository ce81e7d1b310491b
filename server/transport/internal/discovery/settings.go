package discovery

import (
	"net/netip"
	"os"
	"os/user"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
)

const (
	defaultTopicPort   = 10317
	defaultServicePort = 10318
	defaultMaxQueued   = 10_000
)

var (
	loopback     = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	defaultGroup = netip.AddrFrom4([4]byte{239, 255, 0, 7})
)

// Settings is what Gazebo's environment variables say.
type Settings struct {
	// Prefix goes before each name on the wire. It holds the partition.
	Prefix string
	// IP is where to listen and to send from. If it is loopback, other hosts are shut out.
	IP                     netip.Addr
	Group                  netip.Addr
	TopicPort, ServicePort uint16
	Relays                 []netip.Addr
	// MaxQueued is how many messages of a topic may wait for one subscriber. Zero is no limit.
	MaxQueued int
}

// environment reads variables, and keeps a warning for each that it cannot follow.
type environment struct {
	get      func(string) string
	problems problem.List
}

// ReadSettings replaces each value that it cannot use with the default, and says so.
// validName tells whether a partition's name is allowed.
func ReadSettings(getenv func(string) string, validName func(string) bool) (Settings, problem.List) {
	env := &environment{get: getenv}
	s := Settings{
		Prefix:      "@" + env.partition(validName) + "@",
		IP:          env.ip(),
		Group:       env.group(),
		TopicPort:   uint16(env.number("GZ_DISCOVERY_MSG_PORT", defaultTopicPort, 1, 65535)),
		ServicePort: uint16(env.number("GZ_DISCOVERY_SRV_PORT", defaultServicePort, 1, 65535)),
		MaxQueued:   env.number("GZ_TRANSPORT_SNDHWM", defaultMaxQueued, 0, 1<<30),
	}
	if s.ServicePort == s.TopicPort {
		if s.ServicePort++; s.ServicePort == 0 {
			s.ServicePort = s.TopicPort - 1
		}
	}
	if getenv("GZ_TRANSPORT_USERNAME") != "" && getenv("GZ_TRANSPORT_PASSWORD") != "" {
		s.IP = loopback
		env.ignore("GZ_TRANSPORT_USERNAME", "Pergola checks no passwords, so it stays closed to other hosts whatever GZ_IP says")
	}
	if getenv("GZ_TRANSPORT_TOPIC_STATISTICS") == "1" {
		env.ignore("GZ_TRANSPORT_TOPIC_STATISTICS", "programs that follow it will not see Pergola")
	}
	if getenv("GZ_TRANSPORT_RCVHWM") != "" {
		env.ignore("GZ_TRANSPORT_RCVHWM", "a subscriber may always be 10,000 messages behind")
	}
	s.Relays = env.relays(s.IP)
	return s, env.problems
}

func (e *environment) ignore(variable, advice string) {
	e.problems.Add(problem.Place{}.Warningf("%s=%q is ignored", variable, e.get(variable)).Advise("%s", advice))
}

func (e *environment) partition(validName func(string) bool) string {
	const variable = "GZ_PARTITION"
	name := e.get(variable)
	// To Gazebo, set but empty is a partition of its own. A getenv function cannot show that.
	if actual, set := os.LookupEnv(variable); name == "" && set && actual == "" {
		return ""
	}
	if name != "" && !validName(name) {
		e.ignore(variable, `a partition may not be "/" or hold a space, "@", "~", "//" or ":="`)
		name = ""
	}
	if name == "" {
		hostName, _ := os.Hostname()
		name = hostName + ":" + e.userName()
	}
	return "/" + strings.TrimSuffix(strings.TrimPrefix(name, "/"), "/")
}

func (e *environment) userName() string {
	for _, variable := range []string{"USER", "USERNAME"} {
		if name := e.get(variable); name != "" {
			return name
		}
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return ""
}

func (e *environment) ip() netip.Addr {
	text := e.get("GZ_IP")
	ip, _ := netip.ParseAddr(text)
	switch {
	case text == "" || text == "localhost" || ip.IsLoopback():
		return loopback
	case !ip.Is4() || interfaceWith(ip) == nil:
		e.ignore("GZ_IP", "it is not an IPv4 address of this host, so other hosts cannot connect")
		return loopback
	}
	return ip
}

func (e *environment) group() netip.Addr {
	const variable = "GZ_DISCOVERY_MULTICAST_IP"
	if e.get(variable) == "" {
		return defaultGroup
	}
	group, _ := netip.ParseAddr(e.get(variable))
	if !group.Is4() || !group.IsMulticast() {
		e.ignore(variable, "give an IPv4 multicast address, such as "+defaultGroup.String())
		return defaultGroup
	}
	return group
}

func (e *environment) number(variable string, fallback, least, most int) int {
	if e.get(variable) == "" {
		return fallback
	}
	value, err := strconv.Atoi(e.get(variable))
	if err != nil || value < least || value > most {
		e.ignore(variable, "give a whole number from "+strconv.Itoa(least)+" to "+strconv.Itoa(most))
		return fallback
	}
	return value
}

func (e *environment) relays(own netip.Addr) (relays []netip.Addr) {
	for text := range strings.FieldsFuncSeq(e.get("GZ_RELAY"), func(r rune) bool { return r == ':' }) {
		relay, err := netip.ParseAddr(text)
		if err != nil {
			e.ignore("GZ_RELAY", "give IPv4 addresses joined by colons")
			return nil
		}
		if own.IsLoopback() {
			e.ignore("GZ_RELAY", "other hosts are shut out unless GZ_IP is this host's address on their network")
			return nil
		}
		relays = append(relays, relay)
	}
	return relays
}
