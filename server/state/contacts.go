package state

import (
	"encoding/binary"
	"errors"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/physics"
)

// contactCodecs carry the contacts of the collisions that were asked for them, so
// that a window in another process can show them.
func contactCodecs() []codec {
	size := binary.Size(physics.Contact{})
	encode := func(contacts []physics.Contact) []byte {
		// The dash keeps an empty list from meaning that there is no such component.
		data, _ := binary.Append([]byte("-"), binary.LittleEndian, contacts) // A contact has a fixed size.
		return data
	}
	return []codec{field("pergola.Contacts", component.Contacts, encode, func(data []byte, contacts *[]physics.Contact) error {
		if len(data)%size != 1 {
			return errors.New("a contact is cut short")
		}
		*contacts = make([]physics.Contact, len(data)/size)
		_, err := binary.Decode(data[1:], binary.LittleEndian, *contacts)
		return err
	})}
}
