<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented show. Its addresses lead nowhere. -->
<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"
     xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:podcast="https://podcastindex.org/namespace/1.0">
<channel>
  <title>Harbour Lantern</title>
  <link>https://lantern.example/</link>
  <description>An invented show about a small harbour.</description>
  <language>en</language>
  <itunes:author>The Harbour Crew</itunes:author>
  <itunes:category text="Society &amp; Culture"/>
  <itunes:explicit>false</itunes:explicit>
  <itunes:type>episodic</itunes:type>
  <podcast:guid>5d0c3a4e-7a51-5f0e-9a53-6f1f6b1f0c12</podcast:guid>
  <item>
    <title>Lights Out</title>
    <guid isPermaLink="false">harbour-lantern-12</guid>
    <pubDate>Mon, 20 Nov 2023 06:00:00 +0000</pubDate>
    <description>The light goes automatic, and we say goodbye.</description>
    <content:encoded><![CDATA[<p>The light goes automatic, and we say goodbye.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/12.mp3" length="25712000" type="audio/mpeg"/>
    <itunes:duration>26:47</itunes:duration>
    <itunes:episode>12</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>Counting Seals</title>
    <guid isPermaLink="false">harbour-lantern-11</guid>
    <pubDate>Mon, 06 Nov 2023 06:00:00 +0000</pubDate>
    <description>A census in which everybody looks alike.</description>
    <content:encoded><![CDATA[<p>A census in which everybody looks alike.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/11.mp3" length="45920000" type="audio/mpeg"/>
    <itunes:duration>47:50</itunes:duration>
    <itunes:episode>11</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>Slack Water</title>
    <guid isPermaLink="false">harbour-lantern-10</guid>
    <pubDate>Mon, 02 Oct 2023 06:00:00 +0000</pubDate>
    <description>The twenty minutes when the tide does nothing.</description>
    <content:encoded><![CDATA[<p>The twenty minutes when the tide does nothing.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/10.mp3" length="43728000" type="audio/mpeg"/>
    <itunes:duration>45:33</itunes:duration>
    <itunes:episode>10</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>Café at the End of the Pier</title>
    <guid isPermaLink="false">harbour-lantern-9</guid>
    <pubDate>Mon, 18 Sep 2023 06:00:00 +0000</pubDate>
    <description>Who comes in at five in the morning, and why.</description>
    <content:encoded><![CDATA[<p>Who comes in at five in the morning, and why.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/9.mp3" length="41536000" type="audio/mpeg"/>
    <itunes:duration>43:16</itunes:duration>
    <itunes:episode>9</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>The Last Net Maker</title>
    <guid isPermaLink="false">harbour-lantern-8</guid>
    <pubDate>Mon, 04 Sep 2023 06:00:00 +0000</pubDate>
    <description>A trade that fits in one shed.</description>
    <content:encoded><![CDATA[<p>A trade that fits in one shed.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/8.mp3" length="39344000" type="audio/mpeg"/>
    <itunes:duration>40:59</itunes:duration>
    <itunes:episode>8</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>Listener Letters</title>
    <guid isPermaLink="false">harbour-lantern-7</guid>
    <pubDate>Mon, 01 May 2023 06:00:00 +0000</pubDate>
    <description>You wrote, we read, the gulls interrupted.</description>
    <content:encoded><![CDATA[<p>You wrote, we read, the gulls interrupted.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/7.mp3" length="37152000" type="audio/mpeg"/>
    <itunes:duration>38:42</itunes:duration>
    <itunes:episode>7</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>Fog Signals</title>
    <guid isPermaLink="false">harbour-lantern-6</guid>
    <pubDate>Mon, 03 Apr 2023 06:00:00 +0000</pubDate>
    <description>Bells, horns and guns: how harbours spoke before radar.</description>
    <content:encoded><![CDATA[<p>Bells, horns and guns: how harbours spoke before radar.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/6.mp3" length="34960000" type="audio/mpeg"/>
    <itunes:duration>36:25</itunes:duration>
    <itunes:episode>6</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>A Night with the Pilots</title>
    <guid isPermaLink="false">harbour-lantern-5</guid>
    <pubDate>Mon, 20 Mar 2023 06:00:00 +0000</pubDate>
    <description>Boarding a moving ship in the dark.</description>
    <content:encoded><![CDATA[<p>Boarding a moving ship in the dark.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/5.mp3" length="32768000" type="audio/mpeg"/>
    <itunes:duration>34:08</itunes:duration>
    <itunes:episode>5</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>Ropes, Knots &amp; Other Promises</title>
    <guid isPermaLink="false">harbour-lantern-4</guid>
    <pubDate>Mon, 06 Mar 2023 06:00:00 +0000</pubDate>
    <description>A rigger ties the five knots that hold a harbour together.</description>
    <content:encoded><![CDATA[<p>A rigger ties the five knots that hold a harbour together.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/4.mp3" length="30576000" type="audio/mpeg"/>
    <itunes:duration>31:51</itunes:duration>
    <itunes:episode>4</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>What the Ferry Knows</title>
    <guid isPermaLink="false">harbour-lantern-3</guid>
    <pubDate>Mon, 06 Feb 2023 06:00:00 +0000</pubDate>
    <description>Forty crossings a day, and what you learn from them.</description>
    <content:encoded><![CDATA[<p>Forty crossings a day, and what you learn from them.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/3.mp3" length="28384000" type="audio/mpeg"/>
    <itunes:duration>29:34</itunes:duration>
    <itunes:episode>3</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>Soup for a Storm</title>
    <guid isPermaLink="false">harbour-lantern-2</guid>
    <pubDate>Mon, 23 Jan 2023 06:00:00 +0000</pubDate>
    <description>What a lifeboat crew cooks when nobody can leave.</description>
    <content:encoded><![CDATA[<p>What a lifeboat crew cooks when nobody can leave.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/2.mp3" length="26192000" type="audio/mpeg"/>
    <itunes:duration>27:17</itunes:duration>
    <itunes:episode>2</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
  <item>
    <title>The Lamp Room</title>
    <guid isPermaLink="false">harbour-lantern-1</guid>
    <pubDate>Mon, 09 Jan 2023 06:00:00 +0000</pubDate>
    <description>We climb 112 steps to see how the light is kept.</description>
    <content:encoded><![CDATA[<p>We climb 112 steps to see how the light is kept.</p><p>Recorded <em>on the quay</em>.</p>]]></content:encoded>
    <enclosure url="https://media.lantern.example/1.mp3" length="24000000" type="audio/mpeg"/>
    <itunes:duration>25:00</itunes:duration>
    <itunes:episode>1</itunes:episode>
    <podcast:location geo="geo:54.1,-4.5">The harbour</podcast:location>
  </item>
</channel>
</rss>
