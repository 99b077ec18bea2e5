// Serves one request to itself, on a free port of the loopback interface.
var jetty = org.eclipse.jetty;
java.lang.System.setProperty("org.eclipse.jetty.LEVEL", "OFF");
java.lang.System.setProperty("org.eclipse.jetty.util.log.announce", "false");
var server = new jetty.server.Server(new java.net.InetSocketAddress("127.0.0.1", 0));
server.setHandler(new jetty.server.handler.AbstractHandler({
  handle: function (target, base, request, response) {
    response.getWriter().print("served " + target);
    base.setHandled(true);
  }
}));
server.start();
var page = new java.net.URL("http://127.0.0.1:" + server.getURI().getPort() + "/page");
print(new java.util.Scanner(page.openStream()).nextLine());
server.stop();
