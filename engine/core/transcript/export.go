package transcript

import (
	"slices"
	"strconv"
	"time"
)

// export reads a web export, in which each record is a whole chat.
type export struct {
	out *output
	// read returns nil for a record that gives no chat, and tells out why.
	read func(record value, out *output) *Chat
}

func eachRecord(read func(value, *output) *Chat) func(*output) parser {
	return func(out *output) parser { return export{out, read} }
}

func (e export) add(record value) error {
	chat := e.read(record, e.out)
	if chat == nil {
		return nil
	}
	e.out.checkText(record)
	chat.Web = true
	return e.out.chat(chat)
}

func (export) finish() error { return nil }

// treeNode is a message of a chat in which edits and retries have made branches.
type treeNode struct {
	id, parent string
	time       time.Time
	message    value
}

// keptBranch returns the nodes from the root down to the leaf. If the export
// names no leaf, the branch that was written last is the one that was kept.
func keptBranch(nodes []treeNode, leaf string) []treeNode {
	byID := make(map[string]int, len(nodes))
	hasChild := make(map[string]bool, len(nodes))
	for i, node := range nodes {
		if node.id != "" {
			byID[node.id], hasChild[node.parent] = i, true
		}
	}
	if !slices.ContainsFunc(nodes, func(n treeNode) bool { return n.id != "" && hasChild[n.id] }) {
		return inTimeOrder(nodes)
	}
	at, found := byID[leaf]
	if !found {
		for i, node := range nodes {
			if !hasChild[node.id] && (!found || !node.time.Before(nodes[at].time)) {
				at, found = i, true
			}
		}
	}
	var branch []treeNode
	for found {
		branch = append(branch, nodes[at])
		delete(byID, nodes[at].id) // This ends a cycle.
		at, found = byID[nodes[at].parent]
	}
	slices.Reverse(branch)
	return branch
}

// inTimeOrder sorts messages that name no parents, which old exports list in any order.
func inTimeOrder(nodes []treeNode) []treeNode {
	if !slices.ContainsFunc(nodes, func(n treeNode) bool { return n.time.IsZero() }) {
		slices.SortStableFunc(nodes, func(a, b treeNode) int { return a.time.Compare(b.time) })
	}
	return nodes
}

// draftBranch puts a chat together from a branch. Messages with no time take
// that of the one before, or of the chat.
func draftBranch(chat Chat, created time.Time, branch []treeNode, add func(d *draft, message value)) *Chat {
	if chat.ID == "" && len(branch) > 0 {
		chat.ID = digestOf(chat.Title, created.String(), branch[0].id)
	}
	d := draft{Chat: chat}
	used := make(map[string]bool, len(branch))
	for i, node := range branch {
		if !node.time.IsZero() {
			created = node.time
		}
		id := node.id
		if id == "" || used[id] {
			id = "@" + strconv.Itoa(i+1)
		}
		used[id] = true
		d.at(qualify(chat.ID, id), created)
		add(&d, node.message)
	}
	return &d.Chat
}

// qualify puts the chat's id before an id, such as "msg-1", that is too short
// to be unique among all chats.
func qualify(chat, id string) string {
	const uniqueLength = 20
	if len(id) >= uniqueLength {
		return id
	}
	return chat + ":" + id
}
