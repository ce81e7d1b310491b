package mesh

import (
	"fmt"
	"slices"
	"strings"
)

// colladaChannel drives the values of one of a node's moves, from first on.
type colladaChannel struct {
	channel
	move, first int
}

// readAnimation makes one animation of all channels. Where several have one target,
// they are different takes, and as in Gazebo the first is used.
func (c *collada) readAnimation() error {
	if !slices.ContainsFunc(c.scene.nodes, func(n node) bool { return n.isBone }) {
		return nil
	}
	channels := map[*element][]colladaChannel{}
	taken := map[string]bool{}
	for _, e := range appendChannels(nil, c.root.Child("library_animations")) {
		target := attr(e, "target")
		id, address, _ := strings.Cut(target, "/")
		owner := c.find("node", id, e)
		if c.nodes[owner] == nil || taken[target] {
			continue
		}
		taken[target] = true
		if read, ok := addressMove(c.nodes[owner].moves, address); ok {
			var err error
			if read.channel, err = c.readSampler(e); err != nil {
				return locate(e.Place(), err)
			}
			if len(read.times) > 0 {
				channels[owner] = append(channels[owner], read)
			}
		}
	}
	var animation Animation
	for index, e := range c.placed {
		keys, err := c.bake(c.nodes[e].moves, channels[e])
		if err != nil {
			return locate(e.Place(), err)
		}
		animation.Tracks = append(animation.Tracks, Track{Joint: index, Keys: keys})
	}
	c.scene.animations = []Animation{animation}
	return nil
}

func appendChannels(channels []*element, holder *element) []*element {
	channels = append(channels, holder.Children("channel")...)
	for _, inner := range holder.Children("animation") {
		channels = appendChannels(channels, inner)
	}
	return channels
}

// addressMove reads an address such as "transform", "location.X" or "transform(3)(0)".
func addressMove(moves []move, address string) (colladaChannel, bool) {
	sid, member := address, ""
	if i := strings.IndexAny(address, ".("); i >= 0 {
		sid, member = address[:i], address[i:]
	}
	first := slices.Index([]string{".X", ".Y", ".Z", ".ANGLE"}, member)
	var column, row uint8
	if count, _ := fmt.Sscanf(member, "(%d)(%d)", &column, &row); member == "" || count > 0 {
		first = 4*int(row) + int(column)
	}
	index := slices.IndexFunc(moves, func(m move) bool { return m.sid == sid })
	return colladaChannel{move: index, first: first}, index >= 0 && first >= 0 && first < len(moves[index].values)
}

func (c *collada) readSampler(e *element) (channel, error) {
	sampler, err := c.follow(e, "source", "sampler")
	if err != nil {
		return channel{}, err
	}
	times, err := c.tableOf(sampler, "INPUT", 1)
	if err != nil {
		return channel{}, err
	}
	values, err := c.tableOf(sampler, "OUTPUT", 1)
	if err != nil {
		return channel{}, err
	}
	if err := c.scene.countKeys(len(times.values)); err != nil {
		return channel{}, err
	}
	if values.rows() < len(times.values) || !slices.IsSorted(times.values) {
		return channel{}, faultAt(sampler, "<sampler> needs rising times and a value for each, found %d times and %d values", len(times.values), values.rows())
	}
	return channel{times: times.values, values: values.values[:len(times.values)*values.stride]}, nil
}

// bake places a node at each time at which any of its channels has a value.
func (c *collada) bake(rest []move, channels []colladaChannel) ([]Key, error) {
	const mostMoves = 64
	if len(channels) == 0 {
		return nil, nil
	}
	if max(len(rest), len(channels)) > mostMoves {
		return nil, fmt.Errorf("an animated node has more than the limit of %d transforms or channels", mostMoves)
	}
	var times []float64
	for _, each := range channels {
		times = mergeTimes(times, each.channel)
	}
	if err := c.scene.countKeys(len(times)); err != nil {
		return nil, err
	}
	moves := slices.Clone(rest)
	for i := range moves {
		moves[i].values = slices.Clone(moves[i].values)
	}
	keys := make([]Key, len(times))
	for i, time := range times {
		for _, each := range channels {
			each.sample(moves[each.move].values[each.first:], time)
		}
		keys[i] = compose(moves).key(time)
	}
	return keys, nil
}
