// The parcel depot on the Go SDK. With a port it serves Streamable HTTP, and otherwise stdio.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type parcel struct {
	ID int64 `json:"id"`
}

type stocktake struct {
	Shelves int `json:"shelves"`
}

func say(format string, values ...any) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf(format, values...)}}}
}

func objectWith(name, kind string) map[string]any {
	return map[string]any{
		"type":       "object",
		"properties": map[string]any{name: map[string]any{"type": kind}},
		"required":   []string{name},
	}
}

// Decodes its own arguments, so that the id never passes through a float64.
func track(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var wanted parcel
	if err := json.Unmarshal(request.Params.Arguments, &wanted); err != nil {
		return nil, err
	}
	if wanted.ID < 0 {
		result := say("No such parcel")
		result.IsError = true
		return result, nil
	}
	result := say("Parcel %d", wanted.ID)
	result.StructuredContent = wanted
	return result, nil
}

func count(ctx context.Context, request *mcp.CallToolRequest, job stocktake) (*mcp.CallToolResult, any, error) {
	for shelf := 1; shelf <= job.Shelves; shelf++ {
		err := request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: request.Params.GetProgressToken(),
			Progress:      float64(shelf),
			Total:         float64(job.Shelves),
			Message:       fmt.Sprintf("shelf %d", shelf),
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return say("Counted %d shelves", job.Shelves), nil, nil
}

// For a client older than 2026-07-28, the SDK turns the input round into a request of its own.
func dispatch(_ context.Context, request *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	answer, answered := request.Params.InputResponses["address"].(*mcp.ElicitResult)
	if !answered {
		question := &mcp.ElicitParams{Mode: "form", Message: "Where to?", RequestedSchema: objectWith("city", "string")}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"address": question}}, nil, nil
	}
	if answer.Action != "accept" {
		return say("Held: %s", answer.Action), nil, nil
	}
	return say("Sent to %s", answer.Content["city"]), nil, nil
}

func main() {
	stateless := flag.Bool("stateless", false, "keep no HTTP sessions, which the SDK requires for 2026-07-28")
	flag.Parse()

	server := mcp.NewServer(&mcp.Implementation{Name: "depot", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: "track", InputSchema: objectWith("id", "integer")}, track)
	mcp.AddTool(server, &mcp.Tool{Name: "count"}, count)
	mcp.AddTool(server, &mcp.Tool{Name: "dispatch"}, dispatch)

	if port := flag.Arg(0); port != "" {
		options := &mcp.StreamableHTTPOptions{Stateless: *stateless}
		handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
		log.Fatal(http.ListenAndServe("127.0.0.1:"+port, handler))
	}
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
