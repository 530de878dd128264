//go:build !vsix

package vscode

const vsix = ""
