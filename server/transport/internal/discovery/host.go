package discovery

import (
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// addressLifetime is how old the list of the host's addresses may be before a stranger causes a fresh look.
const addressLifetime = 2 * time.Second

// host knows this machine's addresses, which may change during a run.
type host struct {
	mu        sync.Mutex
	addresses []netip.Addr
	listed    time.Time
}

func (h *host) owns(ip netip.Addr) bool {
	if ip.IsLoopback() {
		return true
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Contains(h.addresses, ip) && time.Since(h.listed) > addressLifetime {
		all, _ := net.InterfaceAddrs() // With no list, only loopback is trusted.
		h.addresses, h.listed = plainAddresses(all), time.Now()
	}
	return slices.Contains(h.addresses, ip)
}

// interfaceWith returns the network interface that has the address, or nil.
func interfaceWith(ip netip.Addr) *net.Interface {
	interfaces, _ := net.Interfaces()
	for _, candidate := range interfaces {
		if addresses, _ := candidate.Addrs(); slices.Contains(plainAddresses(addresses), ip) {
			return &candidate
		}
	}
	return nil
}

func plainAddresses(addresses []net.Addr) (ips []netip.Addr) {
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			ips = append(ips, prefix.Addr())
		}
	}
	return ips
}
