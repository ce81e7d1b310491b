package resourcespawner

import (
	"bytes"
	"context"
	"image"
	_ "image/jpeg" // Thumbnails come in these two formats.
	_ "image/png"
	"os"
	"path/filepath"

	"golang.org/x/image/draw"

	"github.com/pergola-sim/pergola/app/plugin"
)

const (
	// thumbnailPixels is enough for a row on a screen of scale 2.
	thumbnailPixels = 2 * pictureWidth
	// maxSourcePixels keeps a damaged file from asking for gigabytes.
	maxSourcePixels = 25_000_000
)

// thumbnails reads models' pictures in the background, one at a time, as rows ask for them.
type thumbnails struct {
	host    plugin.Host
	arrived func()
	// known has an entry, which may be nil, for each folder that was asked for.
	known   map[string]image.Image
	waiting []string
}

func newThumbnails(host plugin.Host, arrived func()) *thumbnails {
	return &thumbnails{host: host, arrived: arrived, known: map[string]image.Image{"": nil}}
}

// of returns the picture of the model in a folder, or nil if there is none yet.
func (t *thumbnails) of(folder string) image.Image {
	picture, asked := t.known[folder]
	if !asked {
		t.known[folder] = nil
		if t.waiting = append(t.waiting, folder); len(t.waiting) == 1 {
			t.readNext()
		}
	}
	return picture
}

func (t *thumbnails) readNext() {
	folder := t.waiting[0]
	t.host.Go(func(context.Context) {
		picture := readThumbnail(folder)
		t.host.Do(func() {
			if t.known[folder], t.waiting = picture, t.waiting[1:]; len(t.waiting) > 0 {
				t.readNext()
			}
			if picture != nil {
				t.arrived()
			}
		})
	})
}

// readThumbnail returns the first picture in a model's thumbnails folder that can be read, or nil.
func readThumbnail(folder string) image.Image {
	folder = filepath.Join(folder, "thumbnails")
	entries, _ := os.ReadDir(folder) // Most local models have none.
	for _, entry := range entries {
		const largest = 64 << 20
		path := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		size, _, err := image.DecodeConfig(bytes.NewReader(data))
		if err != nil || size.Width <= 0 || size.Height <= 0 || size.Width > maxSourcePixels/size.Height {
			continue
		}
		if full, _, err := image.Decode(bytes.NewReader(data)); err == nil {
			longest := max(size.Width, size.Height)
			small := image.NewRGBA(image.Rect(0, 0, max(1, thumbnailPixels*size.Width/longest), max(1, thumbnailPixels*size.Height/longest)))
			draw.BiLinear.Scale(small, small.Rect, full, full.Bounds(), draw.Src, nil)
			return small
		}
	}
	return nil
}
