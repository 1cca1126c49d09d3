package backends

import (
	"bytes"
	"debug/elf"
)

// FunctionCode returns the bytes of each function of an ELF object. It is empty if the object cannot be read.
func FunctionCode(object []byte) map[string][]byte {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil
	}
	symbols, _ := file.Symbols()
	functions, sections := map[string][]byte{}, map[elf.SectionIndex][]byte{}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) != elf.STT_FUNC || int(s.Section) >= len(file.Sections) {
			continue
		}
		if sections[s.Section] == nil {
			sections[s.Section], _ = file.Sections[s.Section].Data()
		}
		code := sections[s.Section]
		start := min(s.Value&^1, uint64(len(code))) // The low bit chooses an instruction set.
		functions[s.Name] = code[start:][:min(s.Size, uint64(len(code))-start)]
	}
	return functions
}
