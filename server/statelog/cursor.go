package statelog

import (
	"database/sql"
	"fmt"
	"math"
	"time"
)

// cursor reads a log forwards into a tableau.
type cursor struct {
	log   *Log
	world *tableau
	// at is the last message that was taken in.
	at position

	rows *sql.Rows
	// next has been read but not taken in, if pending is set.
	next    row
	pending bool
	parser  parser
	// damage is what stopped the reading short of the end.
	damage error
}

// row is a message. Only a state's data is read with it, and lasts until the next row is.
type row struct {
	position
	topic int64
	data  sql.RawBytes
}

var beginning = position{time: math.MinInt64}

// newCursor starts after a position, with the world as it was there.
func (l *Log) newCursor(world *tableau, at position) *cursor {
	c := &cursor{log: l, world: world, at: at}
	c.rows, c.damage = l.database.Query(`SELECT id, time_recv, ifnull(topic_id, 0), CASE WHEN topic_id IN (`+l.stateIDs+`) THEN message END
		FROM messages WHERE time_recv >= ?1 AND (time_recv > ?1 OR id > ?2) ORDER BY time_recv, id`, int64(at.time), at.message)
	return c
}

// peek reports whether there is a next message.
func (c *cursor) peek() bool {
	if c.pending || c.damage != nil {
		return c.pending
	}
	if !c.rows.Next() {
		c.damage = c.rows.Err()
		return false
	}
	c.damage = c.rows.Scan(&c.next.message, (*int64)(&c.next.time), &c.next.topic, &c.next.data)
	if c.damage == nil && !c.at.before(c.next.position) {
		c.damage = fmt.Errorf("message %d is out of order", c.next.message)
	}
	c.pending = c.damage == nil
	return c.pending
}

// take takes in the next message, unless it is later than a time or damaged. It is then in c.next.
func (c *cursor) take(until time.Duration) bool {
	if !c.peek() || c.next.time > until {
		return false
	}
	c.pending = false
	if t := c.log.topics[c.next.topic]; t.isState() {
		changes, err := c.parser.parse(c.next.data, t.typeName == stateType)
		if err != nil {
			c.damage = fmt.Errorf("in message %d, %w", c.next.message, err)
			return false
		}
		for _, each := range changes {
			c.world.apply(each)
		}
	} else {
		c.world.latest[c.next.topic] = c.next.message
	}
	c.at = c.next.position
	return true
}

// skipTo takes in every message up to a time.
func (c *cursor) skipTo(until time.Duration) {
	for more := true; more; {
		more = c.take(until)
	}
}

// tellOfDamage ends the log where the cursor met damage, if it did.
func (c *cursor) tellOfDamage() {
	if c.damage != nil {
		c.log.noteDamage(c.at.time, c.damage)
	}
}

func (c *cursor) close() {
	if c.rows != nil {
		c.rows.Close()
	}
}

// storedKeyframe returns the last of the file's key frames that is at or before a time
// and can be read, or else the beginning.
func (l *Log) storedKeyframe(at time.Duration) (*tableau, position) {
	if l.format != ownFormat {
		return newTableau(), beginning
	}
	rows, err := l.database.Query(`SELECT message_id, time, latest, state FROM pergola_keyframes
		WHERE time <= ? ORDER BY time DESC, message_id DESC`, int64(at))
	if err != nil {
		return newTableau(), beginning
	}
	defer rows.Close()
	for rows.Next() {
		var frame keyframe
		if rows.Scan(&frame.message, (*int64)(&frame.time), &frame.latest, &frame.state) != nil || frame.time > at {
			continue
		}
		if world, err := frame.unpack(); err == nil && len(world.entities) > 0 {
			return world, frame.position
		}
	}
	return newTableau(), beginning
}
