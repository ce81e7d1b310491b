package discovery

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
)

// The limits on what is remembered of other processes.
const (
	maxPeers      = 10_000
	maxTableBytes = 32 << 20
)

// silenceLimit is how long a peer may say nothing before it is forgotten.
const silenceLimit = 3 * time.Second

type owner struct{ process, node string }

// table holds records by name and owner. A record is replaced, never changed.
type table struct {
	records map[string]map[owner]*Record
	bytes   int
}

func ownerOf(r *Record) owner { return owner{r.GetProcess(), r.GetNode()} }

func (t *table) has(r *Record) bool { return t.records[r.GetName()][ownerOf(r)] != nil }

// put reports whether the table changed.
func (t *table) put(r *Record) bool {
	if proto.Equal(t.records[r.GetName()][ownerOf(r)], r) || t.bytes > maxTableBytes {
		return false
	}
	t.remove(r)
	if t.records == nil {
		t.records = map[string]map[owner]*Record{}
	}
	if t.records[r.GetName()] == nil {
		t.records[r.GetName()] = map[owner]*Record{}
	}
	t.records[r.GetName()][ownerOf(r)] = r
	t.bytes += proto.Size(r)
	return true
}

// remove takes out the record with r's name and owner, and reports whether there was one.
func (t *table) remove(r *Record) bool {
	owners := t.records[r.GetName()]
	old := owners[ownerOf(r)]
	if old == nil {
		return false
	}
	t.bytes -= proto.Size(old)
	if delete(owners, ownerOf(r)); len(owners) == 0 {
		delete(t.records, r.GetName())
	}
	return true
}

func (t *table) removeFunc(unwanted func(*Record) bool) {
	for _, owners := range t.records {
		for _, r := range owners {
			if unwanted(r) {
				t.remove(r)
			}
		}
	}
}

// list returns, in a fixed order, the records with a name, or all of them for "".
func (t *table) list(name string) (list []*Record) {
	add := func(owners map[owner]*Record) {
		for _, r := range owners {
			list = append(list, r)
		}
	}
	add(t.records[name])
	if name == "" {
		for _, owners := range t.records {
			add(owners)
		}
	}
	slices.SortFunc(list, func(a, b *Record) int {
		return cmp.Or(cmp.Compare(a.GetName(), b.GetName()), cmp.Compare(a.GetAddress(), b.GetAddress()), cmp.Compare(a.GetNode(), b.GetNode()))
	})
	return list
}

// directory is what is known of the other processes in the partition.
type directory struct {
	peers               map[string]*peer
	offers, subscribers table
}

type peer struct {
	heard      time.Time
	heartbeats int
}

// admit reports whether there is room to remember the process.
func (d *directory) admit(process string, now time.Time) bool {
	if d.peers[process] == nil && len(d.peers) < maxPeers {
		d.peers[process] = &peer{heard: now}
	}
	return d.peers[process] != nil
}

// forget drops the peers for which gone is true, and reports whether there were any.
func (d *directory) forget(gone func(process string, p *peer) bool) bool {
	before := len(d.peers)
	for process, p := range d.peers {
		if gone(process, p) {
			delete(d.peers, process)
		}
	}
	if len(d.peers) == before {
		return false
	}
	orphan := func(r *Record) bool { return d.peers[r.GetProcess()] == nil }
	d.offers.removeFunc(orphan)
	d.subscribers.removeFunc(orphan)
	return true
}
