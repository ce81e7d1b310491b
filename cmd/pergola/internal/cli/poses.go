package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
)

const (
	standardOutput = "-"
	fileMode       = 0o644
)

// checkWritable fails before a long run rather than after it, and leaves the file as it was.
func checkWritable(path string) error {
	if path == "" || path == standardOutput {
		return nil
	}
	info, err := os.Lstat(path)
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil // opening a pipe would disturb its reader
	}
	existed := !errors.Is(err, fs.ErrNotExist)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, fileMode)
	if err != nil {
		return fmt.Errorf("--dump-poses: %w", err)
	}
	file.Close()
	if existed {
		return nil
	}
	return os.Remove(path)
}

type linkPose struct {
	Position    [3]float64 `json:"position"`
	Orientation [4]float64 `json:"orientation_wxyz"`
}

// dumpPoses writes the world pose of every link, one to a line, in the order of the world.
func dumpPoses(srv *server.Server, path string, stdout io.Writer) error {
	if path == "" {
		return nil
	}
	view := srv.View()
	text := fmt.Appendf(nil, "{\n  \"iterations\": %d,\n  \"sim_time\": %v,\n  \"links\": {", srv.Iterations(), float64(srv.SimTime())/1e9)
	separator := ""
	for link := range component.Link.All(view) {
		pose := component.WorldPose(view, link)
		p, q := pose.Position, pose.Rotation
		name, nameErr := json.Marshal(component.ScopedName(view, link))
		value, valueErr := json.Marshal(linkPose{[3]float64{p.X, p.Y, p.Z}, [4]float64{q.W, q.X, q.Y, q.Z}})
		if err := errors.Join(nameErr, valueErr); err != nil {
			return fmt.Errorf("--dump-poses: link %s: %w", name, err)
		}
		text = fmt.Appendf(text, "%s\n    %s: %s", separator, name, value)
		separator = ","
	}
	text = append(text, "\n  }\n}\n"...)
	if path == standardOutput {
		_, err := stdout.Write(text)
		return err
	}
	return os.WriteFile(path, text, fileMode)
}
