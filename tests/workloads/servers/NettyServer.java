import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;

/** An HTTP server on Netty's event loops. */
public final class NettyServer {
  private static final class Page extends SimpleChannelInboundHandler<HttpRequest> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
      context
          .writeAndFlush(new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_0, HttpResponseStatus.OK, Unpooled.copiedBuffer("served " + request.uri(), UTF_8)))
          .addListener(ChannelFutureListener.CLOSE);
    }
  }

  private static final class Pipeline extends ChannelInitializer<SocketChannel> {
    @Override
    protected void initChannel(SocketChannel channel) {
      channel.pipeline().addLast(new HttpServerCodec(), new Page());
    }
  }

  public static void main(String[] args) throws InterruptedException {
    ServerBootstrap server = new ServerBootstrap().group(new NioEventLoopGroup(1), new NioEventLoopGroup());
    server.channel(NioServerSocketChannel.class).childHandler(new Pipeline());
    server.bind(args[0], Integer.parseInt(args[1])).sync().channel().closeFuture().sync();
  }
}
