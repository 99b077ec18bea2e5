import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** A TCP relay on Netty. It passes each connection to an HTTP server of its own, 100 ports further on. */
public final class RelayService {
  private static final class Forwarder extends ChannelInboundHandlerAdapter {
    private final Channel peer;

    Forwarder(Channel peer) {
      this.peer = peer;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      peer.writeAndFlush(bytes);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      peer.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }
  }

  private static final class Page extends SimpleChannelInboundHandler<HttpRequest> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
      Requests.numberOf(request.uri());
      context
          .writeAndFlush(new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_0, HttpResponseStatus.OK, Unpooled.copiedBuffer("served " + request.uri(), UTF_8)))
          .addListener(ChannelFutureListener.CLOSE);
    }
  }

  private static ServerBootstrap server(EventLoopGroup loop, Consumer<Channel> accept) {
    ServerBootstrap server = new ServerBootstrap().group(loop).channel(NioServerSocketChannel.class);
    return server.childHandler(new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        accept.accept(channel);
      }
    });
  }

  private static void relay(Channel client, InetSocketAddress upstream) {
    Bootstrap bootstrap = new Bootstrap().group(client.eventLoop()).channel(NioSocketChannel.class);
    ChannelFuture connecting = bootstrap.handler(new Forwarder(client)).connect(upstream);
    client.pipeline().addLast(new Forwarder(connecting.channel()));
    connecting.addListener(done -> {
      if (done.isSuccess()) {
        client.config().setAutoRead(true);
      } else {
        client.close();
      }
    });
  }

  public static void main(String[] args) throws InterruptedException {
    int port = Integer.parseInt(args[1]);
    InetSocketAddress upstream = new InetSocketAddress(args[0], port + 100);
    EventLoopGroup loop = new NioEventLoopGroup(1);
    server(loop, channel -> channel.pipeline().addLast(new HttpServerCodec(), new Page())).bind(upstream).sync();
    ServerBootstrap relay = server(loop, client -> relay(client, upstream)).childOption(ChannelOption.AUTO_READ, false);
    relay.bind(args[0], port).sync().channel().closeFuture().sync();
  }
}
