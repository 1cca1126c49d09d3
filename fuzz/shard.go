package fuzz

import (
	"fmt"
	"strconv"
	"strings"
)

// Shard is one of several disjoint parts of a campaign. The zero value is the whole.
type Shard struct{ Index, Count uint64 }

// UnmarshalText reads I/N. Jobs are numbered from 0 by some schedulers and
// from 1 by others, so both work: N/N is the same shard as 0/N.
func (s *Shard) UnmarshalText(text []byte) error {
	left, right, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.ParseUint(left, 10, 32)
	count, countErr := strconv.ParseUint(right, 10, 32)
	if indexErr != nil || countErr != nil || count == 0 || index > count {
		return fmt.Errorf("%q is not I/N, with I from 0 to N-1 or from 1 to N", text)
	}
	*s = Shard{index % count, count}
	return nil
}

func (s Shard) String() string {
	if s.Count <= 1 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// number returns the campaign-wide number of the shard's batch n.
func (s Shard) number(n uint64) uint64 { return n*max(s.Count, 1) + s.Index }
