package statelog

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

// SQLite refuses a file that is cut off, and reaches early rows through pages that it wrote
// later. So the rows of a damaged log are read straight from the leaves of its tables, as
// https://www.sqlite.org/fileformat.html lays them out, and told apart by their shape.

const (
	headerSize = 100
	leafPage   = 0x0d
)

// pages is an SQLite file, or the start of one.
type pages struct {
	file         *os.File
	size, usable int
	// length is the file's, and promised what its header says.
	length, promised int64
	// budget keeps rows that share their bytes from adding up to more than the file.
	budget int64
}

func openPages(path string) (*pages, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	p := &pages{file: file}
	header := make([]byte, headerSize)
	if _, err = io.ReadFull(file, header); err == nil {
		p.length, err = file.Seek(0, io.SeekEnd)
	}
	p.size = int(header[16])<<8 | int(header[17])<<16 // 1 stands for 65536
	p.usable, p.budget = p.size-int(header[20]), p.length
	p.promised = int64(binary.BigEndian.Uint32(header[28:])) * int64(p.size)
	if err != nil || p.usable < 480 || p.size > 1<<16 {
		file.Close()
		return nil, unsupportedError("the log is empty, or its header is damaged")
	}
	return p, nil
}

// checkLength returns an error for a file that is cut off.
func checkLength(path string) error {
	p, err := openPages(path)
	if err != nil {
		return err
	}
	defer p.file.Close()
	if ahead, err := os.Stat(path + "-wal"); p.length < p.promised && (err != nil || ahead.Size() == 0) {
		return fmt.Errorf("the file is cut off at byte %d of %d", p.length, p.promised)
	}
	return nil
}

// read returns nil for a page that is not all there.
func (p *pages) read(number int64) []byte {
	page := make([]byte, p.size)
	if _, err := p.file.ReadAt(page, (number-1)*int64(p.size)); err != nil {
		return nil
	}
	return page[:p.usable]
}

// readVarint reads SQLite's kind, which puts the high bits first. It returns nil for the rest if there is none.
func readVarint(data []byte) (value int64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return value<<8 | int64(b), data[i+1:]
		}
		if value = value<<7 | int64(b&0x7f); b < 0x80 {
			return value, data[i+1:]
		}
	}
	return 0, nil
}

// row returns the id and the record of a cell, or a nil record if some of it is missing.
func (p *pages) row(cell []byte) (id int64, record []byte) {
	length, cell := readVarint(cell)
	id, cell = readVarint(cell)
	if length <= 0 || length > p.budget {
		return 0, nil
	}
	if most := int64(p.usable - 35); length <= most {
		if int64(len(cell)) < length {
			return 0, nil
		}
		p.budget -= length
		return id, cell[:length]
	}
	least := int64((p.usable-12)*32/255 - 23)
	local := least + (length-least)%int64(p.usable-4)
	if local > int64(p.usable-35) {
		local = least
	}
	if int64(len(cell)) < local+4 {
		return 0, nil
	}
	record = append(record, cell[:local]...)
	for next := cell[local:]; int64(len(record)) < length; {
		if next = p.read(int64(binary.BigEndian.Uint32(next))); next == nil {
			return 0, nil
		}
		p.budget -= min(int64(len(next)-4), length-int64(len(record)))
		record = append(record, next[4:]...)
	}
	return id, record[:length]
}

// readRecord returns a letter for each value (null, integer, text or blob), and the values for SQL.
func readRecord(record []byte) (shape string, values []any) {
	headerLength, rest := readVarint(record)
	if headerLength > int64(len(record)) || headerLength < int64(len(record)-len(rest)) {
		return "", nil
	}
	header, body := record[len(record)-len(rest):headerLength], record[headerLength:]
	for len(header) > 0 && len(values) <= 4 {
		var serial, size int64
		serial, header = readVarint(header)
		if size = (serial - 12) / 2; serial >= 0 && serial < 12 {
			size = [...]int64{0, 1, 2, 3, 4, 6, 8, -1, 0, 0, -1, -1}[serial]
		}
		if size < 0 || size > int64(len(body)) {
			return "", nil
		}
		data := body[:size]
		switch body = body[size:]; {
		case serial == 0:
			shape, values = shape+"n", append(values, nil)
		case serial < 12:
			shape, values = shape+"i", append(values, readInteger(serial, data))
		case serial%2 == 1:
			shape, values = shape+"t", append(values, string(data))
		default:
			shape, values = shape+"b", append(values, data)
		}
	}
	return shape, values
}

func readInteger(serial int64, data []byte) int64 {
	if len(data) == 0 {
		return serial - 8
	}
	value := int64(int8(data[0]))
	for _, b := range data[1:] {
		value = value<<8 | int64(b)
	}
	return value
}

// salvage copies a damaged log's messages, up to the first that is missing, to a new file.
func salvage(ctx context.Context, from, to string) error {
	p, err := openPages(from)
	if err != nil {
		return err
	}
	defer p.file.Close()
	database, err := openDatabase(to, "rwc", "journal_mode(OFF)", "synchronous(OFF)")
	if err != nil {
		return err
	}
	defer database.Close()
	copying, err := database.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer copying.Rollback() //nolint:errcheck // After a commit it does nothing.
	if _, err := copying.Exec(gazeboSchema); err != nil {
		return err
	}
	if err := p.copyRows(copying); err != nil {
		return err
	}
	_, err = copying.Exec(`DELETE FROM messages WHERE NOT EXISTS (SELECT 1 FROM messages WHERE id = 1) OR id >
		(SELECT id FROM messages m WHERE NOT EXISTS (SELECT 1 FROM messages WHERE id = m.id + 1) ORDER BY id LIMIT 1)`)
	return errors.Join(err, copying.Commit())
}

func (p *pages) copyRows(copying *sql.Tx) (err error) {
	inserts := map[string]*sql.Stmt{}
	for shape, table := range map[string]string{
		"niib": "messages VALUES (?, ?, ?, ?)", "nti": "topics VALUES (?, ?, ?)",
		"ntn": "message_types VALUES (?, ?, ?)", "ntt": "message_types VALUES (?, ?, ?)",
	} {
		if inserts[shape], err = copying.Prepare("INSERT OR IGNORE INTO " + table); err != nil {
			return err
		}
	}
	for number := int64(2); number <= p.length/int64(p.size); number++ {
		page := p.read(number)
		if page == nil || page[0] != leafPage {
			continue
		}
		for i := range min(int(binary.BigEndian.Uint16(page[3:])), (len(page)-8)/2) {
			id, record := p.row(page[min(int(binary.BigEndian.Uint16(page[8+2*i:])), len(page)):])
			if shape, values := readRecord(record); inserts[shape] != nil {
				values[0] = id
				if _, err := inserts[shape].Exec(values...); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
