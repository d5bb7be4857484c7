import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpSyncServerExchange;
import io.modelcontextprotocol.server.transport.HttpServletStreamableServerTransportProvider;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import io.modelcontextprotocol.spec.McpSchema.ProgressNotification;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** The parcel depot on the Java SDK. With a port it serves Streamable HTTP, and otherwise stdio. */
public class Depot {
  static CallToolResult.Builder say(String text) {
    return CallToolResult.builder().addTextContent(text);
  }

  static Map<String, Object> objectWith(String name, String type) {
    return Map.of("type", "object", "properties", Map.of(name, Map.of("type", type)), "required", List.of(name));
  }

  static CallToolResult track(McpSyncServerExchange exchange, CallToolRequest request) {
    long id = ((Number) request.arguments().get("id")).longValue();
    if (id < 0) return say("No such parcel").isError(true).build();
    return say("Parcel " + id).structuredContent(Map.of("id", id)).build();
  }

  static CallToolResult count(McpSyncServerExchange exchange, CallToolRequest request) {
    int shelves = ((Number) request.arguments().get("shelves")).intValue();
    for (int shelf = 1; shelf <= shelves; shelf++) {
      exchange.progressNotification(
          new ProgressNotification(request.progressToken(), shelf, (double) shelves, "shelf " + shelf));
    }
    return say("Counted " + shelves + " shelves").build();
  }

  static CallToolResult dispatch(McpSyncServerExchange exchange, CallToolRequest request) {
    var answer = exchange.createElicitation(ElicitFormRequest.builder("Where to?", objectWith("city", "string")).build());
    if (answer.action() == ElicitResult.Action.ACCEPT) return say("Sent to " + answer.content().get("city")).build();
    return say("Held: " + answer.action().name().toLowerCase(Locale.ROOT)).build();
  }

  static void offerTools(McpServer.SyncSpecification<?> server) {
    server
        .serverInfo("depot", "1")
        .toolCall(Tool.builder("track", objectWith("id", "integer")).build(), Depot::track)
        .toolCall(Tool.builder("count", objectWith("shelves", "integer")).build(), Depot::count)
        .toolCall(Tool.builder("dispatch", Map.of("type", "object")).build(), Depot::dispatch)
        .build();
  }

  public static void main(String[] args) throws LifecycleException {
    if (args.length == 0) {
      offerTools(McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper())));
      return;
    }
    var servlet = HttpServletStreamableServerTransportProvider.builder().mcpEndpoint("/mcp").build();
    offerTools(McpServer.sync(servlet));

    var tomcat = new Tomcat();
    tomcat.setPort(Integer.parseInt(args[0]));
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    var context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "mcp", servlet).setAsyncSupported(true);
    context.addServletMappingDecoded("/mcp", "mcp");
    tomcat.start();
    tomcat.getServer().await();
  }
}
