package statelog

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
)

func TestThePrinterWritesWhatProtobufReads(t *testing.T) {
	printed := new(printer).print([]change{
		{4, poseKind, []byte("1 2 3 0 0 0"), set}, {4, nameKind, nil, unset}, {entity: 5, operation: remove},
	}, true)
	want := &msgs.SerializedStateMap{HasOneTimeComponentChanges: true, Entities: map[uint64]*msgs.SerializedEntityMap{
		4: {Id: 4, Components: map[int64]*msgs.SerializedComponent{
			int64(poseKind): {Type: poseKind, Component: []byte("1 2 3 0 0 0")}, int64(nameKind): {Type: nameKind, Remove: true},
		}},
		5: {Id: 5, Remove: true},
	}}
	var got msgs.SerializedStateMap
	if err := proto.Unmarshal(printed, &got); err != nil || !proto.Equal(&got, want) {
		t.Errorf("got %v, %v", &got, err)
	}
}

func FuzzState(f *testing.F) {
	f.Add(new(printer).print([]change{{4, poseKind, []byte("1"), set}, {entity: 5, operation: remove}}, true), true)
	f.Fuzz(func(t *testing.T, data []byte, mapped bool) {
		changes, err := new(parser).parse(data, mapped)
		if err != nil {
			return
		}
		world := newTableau()
		for _, c := range changes {
			world.apply(c)
		}
		frame := world.pack(position{})
		if again, err := frame.unpack(); err != nil || string(again.pack(position{}).state) != string(frame.state) {
			t.Errorf("a key frame does not come back as it was: %v", err)
		}
	})
}

func TestRoundedNumbersAreWithinHalfANanometre(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Float64Range(-1e12, 1e12).Draw(t, "value")
		text := string(appendRounded([]byte("10 "), value))
		if read, err := strconv.ParseFloat(text[3:], 64); err != nil || math.Abs(read-value) > 5e-10+math.Abs(value)*4e-16 {
			t.Fatalf("%v is written as %q", value, text)
		}
	})
}

func TestTheIndexOfALogWithoutKeyFramesKeepsWithinItsMemory(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/sample-log")); err != nil {
		t.Fatal(err)
	}
	database, err := openDatabase(filepath.Join(folder, FileName), "rwc")
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	// The fall is repeated, once a second, and ends the same each time.
	if _, err := database.Exec(`WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n + 1 FROM r WHERE n < 120)
		INSERT INTO messages SELECT NULL, time_recv + n * 1000000000, topic_id, message FROM r, messages WHERE id > 2`); err != nil {
		t.Fatal(err)
	}
	l, err := Open(t.Context(), folder, func(p problem.Problem) { t.Error(p) })
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	const room = 40_000
	x := startIndex(l, room)
	x.reader.Wait()
	size := 0
	for _, frame := range x.frames {
		size += cap(frame.state)
	}
	world, at := x.keyframe(110 * time.Second)
	if size > room || at.time < 40*time.Second || at.time > 110*time.Second {
		t.Errorf("the index takes %d bytes, and gives a frame at %v", size, at.time)
	}
	c := l.newCursor(newTableau(), beginning)
	defer c.close()
	c.skipTo(at.time)
	if string(world.pack(at).state) != string(c.world.pack(at).state) {
		t.Error("the frame is not what reading from the start gives")
	}
}
