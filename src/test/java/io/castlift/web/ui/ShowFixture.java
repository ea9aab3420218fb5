package io.castlift.web.ui;

import static io.castlift.testing.FeedFixtures.buildRss;

import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;
import org.apache.commons.io.function.Uncheck;

/** A realistic show whose files are all served on loopback. */
final class ShowFixture {
    static final List<String> TITLES = List.of(
            "The Keeper’s Last Log",
            "Fog Signals",
            "Café at the End of the Pier",
            "Don’t Trust the Chart",
            "Slack Water",
            "The Pilot’s Daughter",
            "Salt in the Gears",
            "A Light for the Herring Fleet");

    final String feedUrl;

    private final TestHttpServer host;
    private final String channel;
    private final List<String> items = new ArrayList<>();

    ShowFixture(TestHttpServer host) {
        this.host = host;
        channel = """
                <link>%s</link><language>en</language><itunes:author>Harbour Lantern Studio</itunes:author><itunes:explicit>false</itunes:explicit>
                <description>Stories from the lighthouses, ferries and fish markets of a northern coast, told by the people who keep them running.</description>
                <itunes:owner><itunes:email>crew@example.com</itunes:email></itunes:owner><itunes:category text="History"/><itunes:image href="%s"/>
                """.formatted(host.getBaseUrl(), serveImage(0, 1_400));
        for (int n = 0; n < TITLES.size(); n++) {
            items.add("""
                    <item><guid>lantern-%d-%s</guid><title>%s</title><pubDate>2024-%02d-14T06:00:00Z</pubDate><itunes:image href="%s"/>
                    <enclosure url="%s" type="audio/mpeg"/><itunes:duration>%d</itunes:duration><description><![CDATA[<p>A night on the breakwater, and what the tide brought in.</p><p><img src="%s" alt="The bay"></p>]]></description></item>
                    """.formatted(
                            n,
                            host.getBaseUrl(),
                            TITLES.get(n),
                            9 - n,
                            serveImage(n + 1, 200),
                            host.registerHandler(
                                    host.getBaseUrl() + "/audio/" + n + ".mp3",
                                    TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(40 + 7 * n))),
                            40 + 7 * n,
                            serveImage(n + 20, 240)));
        }
        feedUrl = host.registerHandler(host.getBaseUrl() + "/lantern/feed.xml", buildFeed());
    }

    String buildFeed() {
        return buildRss(channel, String.join("", items));
    }

    /** Generates a square PNG of {@code size} pixels, varied by {@code seed}, and returns its URL. */
    private String serveImage(int seed, int size) {
        var image = new BufferedImage(size, size, BufferedImage.TYPE_INT_RGB);
        float hue = 0.56f + seed * 0.13f;
        Graphics2D graphics = image.createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setPaint(new GradientPaint(
                0, 0, Color.getHSBColor(hue, 0.7f, 0.45f), 0, size * 0.7f, Color.getHSBColor(0.07f, 0.55f, 0.98f)));
        graphics.fillRect(0, 0, size, size);
        graphics.setColor(Color.getHSBColor(0.13f, 0.3f, 1));
        graphics.fillOval(size * (3 + seed % 3) / 10, size * 4 / 10, size * 4 / 10, size * 4 / 10);
        graphics.setColor(Color.getHSBColor(hue, 0.75f, 0.3f));
        graphics.fillRect(0, size * 2 / 3, size, size);
        var bytes = new ByteArrayOutputStream();
        Uncheck.run(() -> ImageIO.write(image, "png", bytes));
        return host.registerHandler(
                host.getBaseUrl() + "/art/" + seed + ".png", TestHttpServer.createRangeHandler(bytes.toByteArray()));
    }
}
