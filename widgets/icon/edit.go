package icon

// Editing.
const (
	Copy  Icon = `<path d="M9 9H19.5V19.5H9Z"` + shade + `/><path d="M5.5 15H4.5V4.5H15V5.5"/>`
	Paste Icon = `<path d="M8.5 6H5.5V20H18.5V6H15.5"/><path d="M8.5 4H15.5V8H8.5Z"` + shade + `/><path d="M9 12.5H15M9 16H13"/>`
	Actor Icon = `<circle cx="12" cy="6" r="2.5"` + shade + `/><path d="M12 8.5V14.5L8.5 20M12 14.5L15.5 20M7 12L12 10.5L17 12"/>`
)
