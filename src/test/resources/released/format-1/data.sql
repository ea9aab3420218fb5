INSERT INTO public.batch OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-04 14:22:10.843875+00');
INSERT INTO public.show OVERRIDING SYSTEM VALUE VALUES (1, 'The Tidepool Almanac', 'the-tidepool-almanac', 'An invented show', NULL, NULL, NULL, 'en-US', NULL, 'https://tidepool.example.com', NULL, NULL, '[]', NULL, NULL, '[]', NULL, 'MANUAL', 12);
INSERT INTO public.show OVERRIDING SYSTEM VALUE VALUES (2, 'Harbour Lantern', 'harbour-lantern', NULL, 'Me', NULL, NULL, NULL, 'Harbour Crew', NULL, NULL, NULL, '[]', NULL, NULL, '[]', 'http://127.0.0.1:42403/7ce01b1dca5d48fea1f682fc6944de67.xml', 'MANUAL', 4);
INSERT INTO public.show OVERRIDING SYSTEM VALUE VALUES (3, 'Harbour Lantern', 'harbour-lantern', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[]', NULL, NULL, '[]', 'http://127.0.0.1:42403/bd3016f037604d97b380e1d2e42ce345.xml', 'MANUAL', 2);
INSERT INTO public.show OVERRIDING SYSTEM VALUE VALUES (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[]', NULL, NULL, '[]', NULL, 'MANUAL', 12);
INSERT INTO public.import_job OVERRIDING SYSTEM VALUE VALUES (2, '7e8e78dc340fec20', 2, 'IMPORT', 'http://127.0.0.1:42403/7ce01b1dca5d48fea1f682fc6944de67.xml', 'feed', '{"source":null,"owner_confirmed":false,"max_pages":1000,"allow_partial":false,"copy_media":false,"series":null,"date_order":null}', 'COMPLETE', 'DONE', false, false, false, 1, 0, 0, NULL, '{"source":"feed","live":true,"pages":1,"records":5,"bytes":1633,"next_url":null,"seen":[7267248196145613708,3297550681807332988],"show":{"title":"Harbour Lantern","description":null,"author":"Crew","owner_name":null,"owner_email":null,"language":null,"copyright":"Harbour Crew","link":null,"image_url":null,"explicit":null,"categories":[],"show_type":null,"podcast_guid":null,"tags":[]},"warnings":[],"conditions":{}}', 562949953421317, NULL, true, 5, 5, 0, 0, 0, 0, 0, '[]', NULL, NULL, '2027-01-04 14:22:09.430792+00', '2027-01-04 14:22:09.756362+00', '2027-01-04 14:22:09.756362+00');
INSERT INTO public.import_job OVERRIDING SYSTEM VALUE VALUES (1, 'fe56c6caae944331', 1, 'IMPORT', NULL, 'wordpress', '{"source":null,"owner_confirmed":false,"max_pages":1000,"allow_partial":false,"copy_media":false,"series":null,"date_order":null}', 'COMPLETE', 'DONE', false, false, false, 1, 0, 0, NULL, '{"source":"wordpress","live":false,"pages":1,"records":30,"bytes":74060,"next_url":null,"seen":[-475149771568446491],"show":{"title":"The Tidepool Almanac","description":"An invented show","author":null,"owner_name":null,"owner_email":null,"language":"en-US","copyright":null,"link":"https://tidepool.example.com","image_url":null,"explicit":null,"categories":[],"show_type":null,"podcast_guid":null,"tags":[]},"warnings":[],"conditions":{}}', 844424963686409, NULL, true, 28, 26, 0, 0, 0, 2, 0, '[]', NULL, NULL, '2027-01-04 14:22:08.393518+00', '2027-01-04 14:22:09.255986+00', '2027-01-04 14:22:09.255986+00');
INSERT INTO public.import_job OVERRIDING SYSTEM VALUE VALUES (3, 'f02589c459916a9e', 3, 'IMPORT', 'http://127.0.0.1:42403/bd3016f037604d97b380e1d2e42ce345.xml', 'feed', '{"source":null,"owner_confirmed":false,"max_pages":1000,"allow_partial":false,"copy_media":false,"series":null,"date_order":null}', 'COMPLETE', 'DONE', false, true, false, 1, 0, 0, NULL, '{"source":"feed","live":true,"pages":1,"records":2,"bytes":583,"next_url":null,"seen":[-2243713471915546893,7843128064494144118],"show":{"title":"Harbour Lantern","description":null,"author":null,"owner_name":null,"owner_email":null,"language":null,"copyright":null,"link":null,"image_url":null,"explicit":null,"categories":[],"show_type":null,"podcast_guid":null,"tags":[]},"warnings":[],"conditions":{}}', 562949953421314, NULL, true, 2, 2, 0, 0, 0, 0, 0, '[]', NULL, NULL, '2027-01-04 14:22:10.865469+00', '2027-01-04 14:22:11.049176+00', '2027-01-04 14:22:11.049176+00');
INSERT INTO public.import_job OVERRIDING SYSTEM VALUE VALUES (4, '8c58b8cd053dc1c3', 4, 'IMPORT', 'http://127.0.0.1:42403/5f2696937a784593ad10dbf511d5ba85.xml', 'feed', '{"source":null,"owner_confirmed":false,"max_pages":1000,"allow_partial":false,"copy_media":false,"series":null,"date_order":null}', 'RUNNING', 'EPISODES', false, false, false, 1, 0, 0, NULL, '{"source":"feed","live":true,"pages":1,"records":30,"bytes":4283,"next_url":null,"seen":[5639695582400441575,7469208548935953347],"show":{"title":"Harbour Lantern","description":null,"author":null,"owner_name":null,"owner_email":null,"language":null,"copyright":null,"link":null,"image_url":null,"explicit":null,"categories":[],"show_type":null,"podcast_guid":null,"tags":[]},"warnings":[],"conditions":{}}', 562949953421324, NULL, false, 30, 12, 0, 0, 0, 0, 0, '[]', NULL, NULL, '2027-01-04 14:22:13.799822+00', '2027-01-04 14:22:13.888997+00', NULL);
INSERT INTO public.batch_feed VALUES (1, 2, 'no url', NULL, NULL, NULL, 'FAILED', 0, 'This is not an http or https URL.');
INSERT INTO public.batch_feed VALUES (1, 1, 'http://127.0.0.1:42403/bd3016f037604d97b380e1d2e42ce345.xml', '127.0.0.1', 3, 'f02589c459916a9e', 'COMPLETE', 2, NULL);
INSERT INTO public.comment VALUES (7, 6, NULL, 'Björk Fern Sample', '<p>Loved this one.</p>

<p>Two paragraphs'' worth of love.</p>', '2022-01-10 17:00:00+00');
INSERT INTO public.comment VALUES (13, 11, NULL, 'Gull Listener', '<p>This parent has a higher id than its reply.</p>', '2022-03-14 00:30:00+00');
INSERT INTO public.comment VALUES (14, 11, NULL, 'Björk Fern Sample', '<p>My parent was deleted in the dashboard.</p>', '2022-03-13 18:30:00+00');
INSERT INTO public.comment VALUES (24, 23, NULL, 'Moss Exémple', '<p>A comment on a private episode.</p>', '2023-09-09 15:09:09+00');
INSERT INTO public.comment VALUES (8, 6, 7, 'Wren Example', '<p>Thank you! More soon.</p>', '2022-01-10 18:00:00+00');
INSERT INTO public.comment VALUES (12, 11, 13, 'Gull Listener', '<p>This reply has a lower id than its parent.</p>', '2022-03-14 10:30:00+00');
INSERT INTO public.comment VALUES (16, 15, NULL, 'Night Owl 42', '<p>My parent was deleted straight from the database.</p>', '2022-07-05 16:15:00+00');
INSERT INTO public.comment VALUES (17, 15, NULL, '聞き手', '<p>My parent was marked as spam.</p>', '2022-07-05 18:15:00+00');
INSERT INTO public.comment VALUES (18, 15, NULL, 'Moss Exémple', '<p>My parent is in the trash.</p>', '2022-07-05 20:15:00+00');
INSERT INTO public.comment VALUES (9, 6, 8, 'Gull Listener', '<p>Seconded 🎧 <strong>loudly</strong></p>', '2022-01-10 19:00:00+00');
INSERT INTO public.episode VALUES (5, 1, 'DRAFT', 'pilot-low-water', '7c1f0a52-3b9e-4d11-8a60-0e5d2c9b7f44', 'Pilot: Low Water', '2021-11-05 23:00:00+00', 'https://oldhost.example.com/audio/6322cc54.mp3', NULL, 'Wren Example', NULL, '{2}', '{4}', 326, true, false);
INSERT INTO public.episode VALUES (6, 1, 'DRAFT', 'what-the-limpet-knows', '4d14fc8c-28b6-5b8a-9476-9a18872506cb', 'What the Limpet Knows', '2022-01-10 12:00:00+00', 'https://media.example.com/tidepool/track-001.mp3', 3476, 'Wren Example', 'https://tidepool.example.com/wp-content/uploads/2022/01/cover-1.png', '{2}', '{4}', 1218, true, false);
INSERT INTO public.episode VALUES (11, 1, 'DRAFT', 'salt-slate', 'e3bdc8c7-6a5c-53bf-a0d1-7069a121d64a', 'Salt & Slate', '2022-03-13 04:30:00+00', 'https://media.example.com/tidepool/track-002.mp3', 2829, 'Moss Exémple', NULL, '{2}', '{10}', 1093, true, false);
INSERT INTO public.episode VALUES (15, 1, 'DRAFT', 'crab-season', 'dd44f7dc-0fb7-5e0d-badf-1a344f7259d9', 'Crab Season 🦀', '2022-07-05 00:15:00+00', 'https://media.example.com/tidepool/track-003.mp3', 3723, 'Wren Example', 'https://tidepool.example.com/wp-content/uploads/2022/07/cover-3.png', '{2}', '{4}', 1046, true, false);
INSERT INTO public.episode VALUES (19, 1, 'DRAFT', 'cafe-des-marees-a-listeners-tale', 'eabf456c-c31b-5647-820f-13b56c64b592', 'Café des Marées: “a listener’s tale”', '2023-01-01 03:45:10+00', 'https://media.example.com/tidepool/cafe.m4a?source=feed&v=2', 2103, 'Moss Exémple', NULL, '{3}', '{10}', 974, true, false);
INSERT INTO public.episode VALUES (20, 1, 'DRAFT', 'bonus-ten-minutes-of-waves', '6059540c-592d-5efe-b87f-d864ffbf31cc', 'Bonus: Ten Minutes of Waves', '2023-02-01 14:00:00+00', 'https://media.example.com/tidepool/track-005.mp3', NULL, 'Wren Example', NULL, '{3,2}', '{4}', 838, true, false);
INSERT INTO public.episode VALUES (21, 1, 'DRAFT', 'kelp-explained', 'https://tidepool.example.com/?post_type=podcast&p=14', 'Kelp, Explained', '2023-04-18 12:00:00+00', 'https://media.example.com/tidepool/kelp.mp3', 2000, 'Wren Example', NULL, '{2}', '{4}', 398, true, false);
INSERT INTO public.episode VALUES (22, 1, 'DRAFT', 'the-anemone-problem', 'https://tidepool.example.com/?post_type=podcast&p=15', 'The Anemone Problem', '2023-05-16 12:00:00+00', 'https://media.example.com/tidepool/anemone.mp3', 1721, 'Wren Example', NULL, '{3}', '{4}', 402, true, false);
INSERT INTO public.episode VALUES (23, 1, 'DRAFT', 'members-only-the-storm-tapes', '3531b98d-a139-5546-ba07-ed607c780b60', 'Members Only: The Storm Tapes', '2023-09-09 14:09:09+00', 'https://media.example.com/tidepool/track-006.mp3', 1016, 'Wren Example', NULL, '{3}', '{4}', 963, true, false);
INSERT INTO public.episode VALUES (25, 1, 'DRAFT', 'untidy-draft-about-barnacles', 'fe3fba70-43e2-59a6-abdb-60e0dc15a638', 'Untidy Draft About Barnacles', NULL, 'https://media.example.com/tidepool/track-007.mp3', 2847, 'Moss Exémple', NULL, '{2}', '{10}', 963, true, false);
INSERT INTO public.episode VALUES (26, 1, 'DRAFT', 'the-next-spring-tide', '74143650-e347-52dc-a8f5-685c990a9df7', 'The Next Spring Tide', '2035-03-21 11:00:00+00', 'https://media.example.com/tidepool/track-008.mp3', 3493, 'Wren Example', 'https://tidepool.example.com/wp-content/uploads/2035/03/cover-8.png', '{2}', '{4}', 938, true, false);
INSERT INTO public.episode VALUES (27, 1, 'DRAFT', 'awaiting-review-sea-glass', '311636f2-83d0-56d7-bb6e-266140b5e5a5', 'Awaiting Review: Sea Glass', NULL, 'https://media.example.com/tidepool/track-009.mp3', 831, 'Moss Exémple', NULL, '{3}', '{10}', 955, true, false);
INSERT INTO public.episode VALUES (129, 2, 'DRAFT', 'episode-0', 'ep-0', 'Episode 0', '2021-03-01 08:00:00+00', 'http://127.0.0.1:42403/286cfd945d654521a156d408c8360c77.mp3', NULL, NULL, NULL, '{}', '{}', 170, true, false);
INSERT INTO public.episode VALUES (133, 2, 'DRAFT', 'episode-4', 'ep-4', 'Episode 4', '2021-03-05 08:00:00+00', 'http://127.0.0.1:42403/c69ca065b53c4d2c92f87a453b6afcbe.mp3', NULL, NULL, NULL, '{}', '{}', 170, true, false);
INSERT INTO public.episode VALUES (130, 2, 'DRAFT', 'episode-1', 'ep-1', 'Mine', '2021-03-02 08:00:00+00', 'http://127.0.0.1:42403/2c6f47d7c21549a3a4092c72b0e4c1f7.mp3', NULL, NULL, NULL, '{}', '{}', 24, true, true);
INSERT INTO public.episode VALUES (132, 2, 'PUBLISHED', 'episode-3', 'ep-3', 'Episode 3', '2021-03-04 08:00:00+00', 'http://127.0.0.1:42403/3731e71acd674a7eb9b1fe40a438d412.mp3', NULL, NULL, NULL, '{}', '{}', 29, true, true);
INSERT INTO public.episode VALUES (257, 3, 'DRAFT', 'episode-0', 'ep-0', 'Episode 0', NULL, 'https://example.com/0.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (258, 3, 'DRAFT', 'episode-1', 'ep-1', 'Episode 1', NULL, 'https://example.com/1.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (385, 4, 'DRAFT', 'episode-0', 'ep-0', 'Episode 0', NULL, 'https://example.com/0.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (386, 4, 'DRAFT', 'episode-1', 'ep-1', 'Episode 1', NULL, 'https://example.com/1.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (387, 4, 'DRAFT', 'episode-2', 'ep-2', 'Episode 2', NULL, 'https://example.com/2.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (388, 4, 'DRAFT', 'episode-3', 'ep-3', 'Episode 3', NULL, 'https://example.com/3.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (389, 4, 'DRAFT', 'episode-4', 'ep-4', 'Episode 4', NULL, 'https://example.com/4.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (390, 4, 'DRAFT', 'episode-5', 'ep-5', 'Episode 5', NULL, 'https://example.com/5.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (391, 4, 'DRAFT', 'episode-6', 'ep-6', 'Episode 6', NULL, 'https://example.com/6.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (392, 4, 'DRAFT', 'episode-7', 'ep-7', 'Episode 7', NULL, 'https://example.com/7.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (393, 4, 'DRAFT', 'episode-8', 'ep-8', 'Episode 8', NULL, 'https://example.com/8.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (394, 4, 'DRAFT', 'episode-9', 'ep-9', 'Episode 9', NULL, 'https://example.com/9.mp3', NULL, NULL, NULL, '{}', '{}', 122, true, false);
INSERT INTO public.episode VALUES (395, 4, 'DRAFT', 'episode-10', 'ep-10', 'Episode 10', NULL, 'https://example.com/10.mp3', NULL, NULL, NULL, '{}', '{}', 125, true, false);
INSERT INTO public.episode VALUES (396, 4, 'DRAFT', 'episode-11', 'ep-11', 'Episode 11', NULL, 'https://example.com/11.mp3', NULL, NULL, NULL, '{}', '{}', 125, true, false);
INSERT INTO public.episode_details VALUES (5, NULL, NULL, NULL, NULL, NULL, NULL, 'https://tidepool.example.com/podcast/pilot-low-water/', NULL, '<p>From the old host.</p>', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"publish","children":[]}]');
INSERT INTO public.episode_details VALUES (6, 32456312, 1, 1, NULL, 'FULL', 'audio/mpeg', 'https://tidepool.example.com/podcast/what-the-limpet-knows/', NULL, '<p>We rank five things nobody asked us to rank. An old notebook turns up <em>just</em> in time.</p>

<p>There is a detour about kettles.<br>
The second half is mostly maps.</p>

<p>More at <a href="https://example.com/notes?a=1&amp;b=2">the notes page</a>.</p>', 'A short one about holding on.', '[]', '[{"name":"category","namespace":null,"attributes":{"domain":"post_tag","nicename":"field-notes"},"text":"field notes","children":[]},{"name":"category","namespace":null,"attributes":{"domain":"post_tag","nicename":"molluscs"},"text":"molluscs","children":[]},{"name":"wp:status","namespace":null,"attributes":{},"text":"publish","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"episode_type"},"text":"audio","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"filesize"},"text":"30.95M","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"date_recorded"},"text":"2022-01-10 06:00:00","children":[]}]');
INSERT INTO public.episode_details VALUES (11, 71947132, 2, 1, NULL, 'FULL', 'audio/mpeg', 'https://tidepool.example.com/podcast/salt-slate/', NULL, '<p>We follow a small question further than is sensible. There is a detour about kettles.</p>

<p>Recorded outdoors, so forgive the wind.<br>
The second half is mostly maps.</p>

<p>More at <a href="https://example.com/notes?a=1&amp;b=2">the notes page</a>.</p>

<p><img class="size-medium wp-image-9" src="https://tidepool.example.com/wp-content/uploads/2022/03/diagram-2-300x300.png" alt="A diagram" width="300" height="300" /> A diagram</p>', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"publish","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"episode_type"},"text":"audio","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"filesize"},"text":"68.61M","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"date_recorded"},"text":"2022-03-12 22:30:00","children":[]}]');
INSERT INTO public.episode_details VALUES (15, 27159419, 3, 1, true, 'FULL', 'audio/mpeg', 'https://tidepool.example.com/podcast/crab-season-%f0%9f%a6%80/', NULL, '<p>There is a detour about kettles. The second half is mostly maps.</p>

<p>An old notebook turns up <em>just</em> in time.<br>
We follow a small question further than is sensible.</p>

<p>More at <a href="https://example.com/notes?a=1&amp;b=2">the notes page</a>.</p>', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"publish","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"episode_type"},"text":"audio","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"filesize"},"text":"25.9M","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"itunes_title"},"text":"Crab Season","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"date_recorded"},"text":"2022-07-04 19:15:00","children":[]}]');
INSERT INTO public.episode_details VALUES (19, 39756480, 1, 2, NULL, 'FULL', 'audio/mpeg', 'https://tidepool.example.com/podcast/cafe-des-marees-a-listeners-tale/', NULL, '<p>There is a detour about kettles. The second half is mostly maps.</p>

<p>A listener writes in with a correction, and is right.<br>
We rank five things nobody asked us to rank.</p>

<p>More at <a href="https://example.com/notes?a=1&amp;b=2">the notes page</a>.</p>', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"publish","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"episode_type"},"text":"audio","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"filesize"},"text":"37.91M","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"date_recorded"},"text":"2022-12-31 21:45:10","children":[]}]');
INSERT INTO public.episode_details VALUES (20, NULL, NULL, NULL, NULL, 'BONUS', 'audio/mpeg', 'https://tidepool.example.com/podcast/bonus-ten-minutes-of-waves/', NULL, '<p>There is a detour about kettles. Recorded outdoors, so forgive the wind.</p>

<p>We follow a small question further than is sensible.<br>
We rank five things nobody asked us to rank.</p>

<p>More at <a href="https://example.com/notes?a=1&amp;b=2">the notes page</a>.</p>', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"publish","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"episode_type"},"text":"audio","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"date_recorded"},"text":"2023-02-01 08:00:00","children":[]}]');
INSERT INTO public.episode_details VALUES (21, 32004511, 2, 2, NULL, NULL, NULL, 'https://tidepool.example.com/podcast/kelp-explained/', NULL, '<!-- wp:paragraph -->
<p>Written in blocks.</p>
<!-- /wp:paragraph -->', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"publish","children":[]}]');
INSERT INTO public.episode_details VALUES (22, 27531002, NULL, NULL, NULL, NULL, NULL, 'https://tidepool.example.com/podcast/the-anemone-problem/', NULL, '<!-- wp:paragraph -->
<p>Written in blocks.</p>
<!-- /wp:paragraph -->', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"publish","children":[]}]');
INSERT INTO public.episode_details VALUES (23, 40755376, 3, 2, NULL, 'FULL', 'audio/mpeg', 'https://tidepool.example.com/podcast/members-only-the-storm-tapes/', NULL, '<p>An old notebook turns up <em>just</em> in time. A listener writes in with a correction, and is right.</p>

<p>Recorded outdoors, so forgive the wind.<br>
There is a detour about kettles.</p>

<p>More at <a href="https://example.com/notes?a=1&amp;b=2">the notes page</a>.</p>', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"private","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"episode_type"},"text":"audio","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"filesize"},"text":"38.87M","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"date_recorded"},"text":"2023-09-09 09:09:09","children":[]}]');
INSERT INTO public.episode_details VALUES (25, 22571060, 4, 2, NULL, 'FULL', 'audio/mpeg', 'https://tidepool.example.com/?post_type=podcast&p=17', NULL, '<p>We rank five things nobody asked us to rank. We follow a small question further than is sensible.</p>

<p>A listener writes in with a correction, and is right.<br>
Recorded outdoors, so forgive the wind.</p>

<p>More at <a href="https://example.com/notes?a=1&amp;b=2">the notes page</a>.</p>', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"draft","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"episode_type"},"text":"audio","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"filesize"},"text":"21.53M","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"date_recorded"},"text":"2027-01-02 01:27:13","children":[]}]');
INSERT INTO public.episode_details VALUES (26, 77799976, 1, 3, NULL, 'FULL', 'audio/mpeg', 'https://tidepool.example.com/?post_type=podcast&p=18', NULL, '<p>A listener writes in with a correction, and is right. An old notebook turns up <em>just</em> in time.</p>

<p>There is a detour about kettles.<br>
Recorded outdoors, so forgive the wind.</p>

<p>More at <a href="https://example.com/notes?a=1&amp;b=2">the notes page</a>.</p>', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"future","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"episode_type"},"text":"audio","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"filesize"},"text":"74.2M","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"date_recorded"},"text":"2035-03-21 06:00:00","children":[]}]');
INSERT INTO public.episode_details VALUES (27, 51876416, NULL, NULL, NULL, 'FULL', 'audio/mpeg', 'https://tidepool.example.com/?post_type=podcast&p=20', NULL, '<p>We rank five things nobody asked us to rank. A listener writes in with a correction, and is right.</p>

<p>We follow a small question further than is sensible.<br>
Recorded outdoors, so forgive the wind.</p>

<p>More at <a href="https://example.com/notes?a=1&amp;b=2">the notes page</a>.</p>', NULL, '[]', '[{"name":"wp:status","namespace":null,"attributes":{},"text":"pending","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"episode_type"},"text":"audio","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"filesize"},"text":"49.47M","children":[]},{"name":"wp:postmeta","namespace":null,"attributes":{"key":"date_recorded"},"text":"2027-01-02 01:27:14","children":[]}]');
INSERT INTO public.episode_details VALUES (129, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, 'Notes 0', 'Notes 0', '[]', '[]');
INSERT INTO public.episode_details VALUES (130, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, 'Notes 1', 'Notes 1', '[]', '[]');
INSERT INTO public.episode_details VALUES (132, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, 'Notes 3', 'Notes 3', '[]', '[]');
INSERT INTO public.episode_details VALUES (133, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, 'Notes 4', 'Notes 4', '[]', '[]');
INSERT INTO public.episode_details VALUES (257, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (258, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (385, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (386, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (387, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (388, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (389, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (390, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (391, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (392, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (393, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (394, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (395, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (396, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (397, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (398, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (399, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (400, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (401, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (402, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (403, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (404, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (405, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (406, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (407, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (408, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (409, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (410, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (411, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (412, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (413, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.episode_details VALUES (414, 1000, NULL, NULL, NULL, NULL, 'audio/mpeg', NULL, NULL, NULL, NULL, '[]', '[]');
INSERT INTO public.import_map VALUES (1, -4298011126172133682, 2, NULL, false, NULL, 'The Tidepool Almanac', NULL, NULL);
INSERT INTO public.import_map VALUES (1, -3778901953509281224, 3, NULL, false, NULL, 'After Hours: Rockpools', NULL, NULL);
INSERT INTO public.import_map VALUES (1, 3657923224152484998, 4, NULL, false, NULL, 'Wren Example', NULL, NULL);
INSERT INTO public.import_map VALUES (1, 7570661936142661077, 10, NULL, false, NULL, 'Moss Exémple', NULL, NULL);
INSERT INTO public.import_map VALUES (1, 4243369274732201162, 5, NULL, false, '7c1f0a52-3b9e-4d11-8a60-0e5d2c9b7f44', 'Pilot: Low Water', 'https://oldhost.example.com/audio/6322cc54.mp3', '2021-11-05 23:00:00+00');
INSERT INTO public.import_map VALUES (1, -6817537830348599177, 6, NULL, false, '4d14fc8c-28b6-5b8a-9476-9a18872506cb', 'What the Limpet Knows', 'https://media.example.com/tidepool/track-001.mp3', '2022-01-10 12:00:00+00');
INSERT INTO public.import_map VALUES (1, -1862702592626957663, 11, NULL, false, 'e3bdc8c7-6a5c-53bf-a0d1-7069a121d64a', 'Salt & Slate', 'https://media.example.com/tidepool/track-002.mp3', '2022-03-13 04:30:00+00');
INSERT INTO public.import_map VALUES (1, -6842967120799698683, 15, NULL, false, 'dd44f7dc-0fb7-5e0d-badf-1a344f7259d9', 'Crab Season 🦀', 'https://media.example.com/tidepool/track-003.mp3', '2022-07-05 00:15:00+00');
INSERT INTO public.import_map VALUES (1, -421615882089835457, 11, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, 7785727189285685348, 6, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, -1473989504266498317, 5, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, 3559528041234247527, 15, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, 7408062210501624336, 19, NULL, false, 'eabf456c-c31b-5647-820f-13b56c64b592', 'Café des Marées: “a listener’s tale”', 'https://media.example.com/tidepool/cafe.m4a?source=feed&v=2', '2023-01-01 03:45:10+00');
INSERT INTO public.import_map VALUES (1, 6389399252522234416, 20, NULL, false, '6059540c-592d-5efe-b87f-d864ffbf31cc', 'Bonus: Ten Minutes of Waves', 'https://media.example.com/tidepool/track-005.mp3', '2023-02-01 14:00:00+00');
INSERT INTO public.import_map VALUES (1, -6627067126055724428, 21, NULL, false, 'https://tidepool.example.com/?post_type=podcast&p=14', 'Kelp, Explained', 'https://media.example.com/tidepool/kelp.mp3', '2023-04-18 12:00:00+00');
INSERT INTO public.import_map VALUES (1, -370486010820696028, 22, NULL, false, 'https://tidepool.example.com/?post_type=podcast&p=15', 'The Anemone Problem', 'https://media.example.com/tidepool/anemone.mp3', '2023-05-16 12:00:00+00');
INSERT INTO public.import_map VALUES (1, 5390156988661325791, 21, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, -3724418610671532390, 19, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, -523452644530539740, 22, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, 5752430284682149211, 20, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, -1110326706056529371, 23, NULL, false, '3531b98d-a139-5546-ba07-ed607c780b60', 'Members Only: The Storm Tapes', 'https://media.example.com/tidepool/track-006.mp3', '2023-09-09 14:09:09+00');
INSERT INTO public.import_map VALUES (1, -5534785230371893628, 25, NULL, false, 'fe3fba70-43e2-59a6-abdb-60e0dc15a638', 'Untidy Draft About Barnacles', 'https://media.example.com/tidepool/track-007.mp3', NULL);
INSERT INTO public.import_map VALUES (1, 5654175667052847341, 26, NULL, false, '74143650-e347-52dc-a8f5-685c990a9df7', 'The Next Spring Tide', 'https://media.example.com/tidepool/track-008.mp3', '2035-03-21 11:00:00+00');
INSERT INTO public.import_map VALUES (1, -4520543503295782227, 27, NULL, false, '311636f2-83d0-56d7-bb6e-266140b5e5a5', 'Awaiting Review: Sea Glass', 'https://media.example.com/tidepool/track-009.mp3', NULL);
INSERT INTO public.import_map VALUES (1, 7845685744582447665, 26, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, 8343760758186327141, 27, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, -4066197558379663816, 23, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, -4796429820491511604, 25, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.import_map VALUES (1, 2386647758871339373, 7, NULL, false, NULL, NULL, NULL, '2022-01-10 17:00:00+00');
INSERT INTO public.import_map VALUES (1, -1586500931143797516, 13, NULL, false, NULL, NULL, NULL, '2022-03-14 00:30:00+00');
INSERT INTO public.import_map VALUES (1, -6320534012957569899, 14, NULL, false, NULL, NULL, NULL, '2022-03-13 18:30:00+00');
INSERT INTO public.import_map VALUES (1, -2697889364763571432, 24, NULL, false, NULL, NULL, NULL, '2023-09-09 15:09:09+00');
INSERT INTO public.import_map VALUES (1, 8444892561074555879, 8, NULL, false, NULL, NULL, NULL, '2022-01-10 18:00:00+00');
INSERT INTO public.import_map VALUES (1, 3106442795171566968, 12, NULL, false, NULL, NULL, NULL, '2022-03-14 10:30:00+00');
INSERT INTO public.import_map VALUES (1, 2096500275444751014, 16, NULL, false, NULL, NULL, NULL, '2022-07-05 16:15:00+00');
INSERT INTO public.import_map VALUES (1, -7388288104035454636, 17, NULL, false, NULL, NULL, NULL, '2022-07-05 18:15:00+00');
INSERT INTO public.import_map VALUES (1, 8559240221768802505, 18, NULL, false, NULL, NULL, NULL, '2022-07-05 20:15:00+00');
INSERT INTO public.import_map VALUES (1, -3384446303991719357, 9, NULL, false, NULL, NULL, NULL, '2022-01-10 19:00:00+00');
INSERT INTO public.import_map VALUES (2, 734977721054916028, 129, NULL, true, 'ep-0', 'Episode 0', 'http://127.0.0.1:42403/286cfd945d654521a156d408c8360c77.mp3', '2021-03-01 08:00:00+00');
INSERT INTO public.import_map VALUES (2, -2978691191615388372, 130, NULL, true, 'ep-1', 'Episode 1', 'http://127.0.0.1:42403/2c6f47d7c21549a3a4092c72b0e4c1f7.mp3', '2021-03-02 08:00:00+00');
INSERT INTO public.import_map VALUES (2, 4431454472066722162, 131, NULL, true, 'ep-2', 'Episode 2', 'http://127.0.0.1:42403/fef4bc0a880643a784b548c8e9a7838b.mp3', '2021-03-03 08:00:00+00');
INSERT INTO public.import_map VALUES (2, -3789606836676593570, 132, NULL, true, 'ep-3', 'Episode 3', 'http://127.0.0.1:42403/3731e71acd674a7eb9b1fe40a438d412.mp3', '2021-03-04 08:00:00+00');
INSERT INTO public.import_map VALUES (2, 8869114026629851600, 133, NULL, true, 'ep-4', 'Episode 4', 'http://127.0.0.1:42403/c69ca065b53c4d2c92f87a453b6afcbe.mp3', '2021-03-05 08:00:00+00');
INSERT INTO public.import_map VALUES (3, 734977721054916028, 257, NULL, true, 'ep-0', 'Episode 0', 'https://example.com/0.mp3', NULL);
INSERT INTO public.import_map VALUES (3, -2978691191615388372, 258, NULL, true, 'ep-1', 'Episode 1', 'https://example.com/1.mp3', NULL);
INSERT INTO public.import_map VALUES (4, 734977721054916028, 385, NULL, true, 'ep-0', 'Episode 0', 'https://example.com/0.mp3', NULL);
INSERT INTO public.import_map VALUES (4, -2978691191615388372, 386, NULL, true, 'ep-1', 'Episode 1', 'https://example.com/1.mp3', NULL);
INSERT INTO public.import_map VALUES (4, 4431454472066722162, 387, NULL, true, 'ep-2', 'Episode 2', 'https://example.com/2.mp3', NULL);
INSERT INTO public.import_map VALUES (4, -3789606836676593570, 388, NULL, true, 'ep-3', 'Episode 3', 'https://example.com/3.mp3', NULL);
INSERT INTO public.import_map VALUES (4, 8869114026629851600, 389, NULL, true, 'ep-4', 'Episode 4', 'https://example.com/4.mp3', NULL);
INSERT INTO public.import_map VALUES (4, 8084856914869107347, 390, NULL, true, 'ep-5', 'Episode 5', 'https://example.com/5.mp3', NULL);
INSERT INTO public.import_map VALUES (4, -394612579462233801, 391, NULL, true, 'ep-6', 'Episode 6', 'https://example.com/6.mp3', NULL);
INSERT INTO public.import_map VALUES (4, -8591321329787546963, 392, NULL, true, 'ep-7', 'Episode 7', 'https://example.com/7.mp3', NULL);
INSERT INTO public.import_map VALUES (4, 8000839788617299704, 393, NULL, true, 'ep-8', 'Episode 8', 'https://example.com/8.mp3', NULL);
INSERT INTO public.import_map VALUES (4, -256189531074559947, 394, NULL, true, 'ep-9', 'Episode 9', 'https://example.com/9.mp3', NULL);
INSERT INTO public.import_map VALUES (4, 5736829228700973020, 395, NULL, true, 'ep-10', 'Episode 10', 'https://example.com/10.mp3', NULL);
INSERT INTO public.import_map VALUES (4, -2984180495122497690, 396, NULL, true, 'ep-11', 'Episode 11', 'https://example.com/11.mp3', NULL);
INSERT INTO public.ledger_batch VALUES (1, 2, 2, 'SERIES', '{IMPORTED}', '{IMPORTED,IMPORTED}', '{2,3}', '{tidepool.example.com/series/the-tidepool-almanac,tidepool.example.com/series/after-hours-rockpools}', '{"The Tidepool Almanac","After Hours: Rockpools"}', '{NULL,NULL}', '{NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (1, 4, 2, 'PERSON', '{IMPORTED}', '{IMPORTED,IMPORTED}', '{4,10}', '{tidepool.example.com/wren,tidepool.example.com/moss}', '{"Wren Example","Moss Exémple"}', '{NULL,NULL}', '{NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (1, 8, 4, 'EPISODE', '{IMPORTED}', '{IMPORTED,IMPORTED,IMPORTED,IMPORTED}', '{5,6,11,15}', '{7c1f0a52-3b9e-4d11-8a60-0e5d2c9b7f44,4d14fc8c-28b6-5b8a-9476-9a18872506cb,e3bdc8c7-6a5c-53bf-a0d1-7069a121d64a,dd44f7dc-0fb7-5e0d-badf-1a344f7259d9}', '{"Pilot: Low Water","What the Limpet Knows","Salt & Slate","Crab Season 🦀"}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (1, 12, 4, 'EPISODE', '{IMPORTED}', '{IMPORTED,IMPORTED,IMPORTED,IMPORTED}', '{19,20,21,22}', '{eabf456c-c31b-5647-820f-13b56c64b592,6059540c-592d-5efe-b87f-d864ffbf31cc,https://tidepool.example.com/?post_type=podcast&p=14,https://tidepool.example.com/?post_type=podcast&p=15}', '{"Café des Marées: “a listener’s tale”","Bonus: Ten Minutes of Waves","Kelp, Explained","The Anemone Problem"}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (1, 16, 4, 'EPISODE', '{IMPORTED}', '{IMPORTED,IMPORTED,IMPORTED,IMPORTED}', '{23,25,26,27}', '{3531b98d-a139-5546-ba07-ed607c780b60,fe3fba70-43e2-59a6-abdb-60e0dc15a638,74143650-e347-52dc-a8f5-685c990a9df7,311636f2-83d0-56d7-bb6e-266140b5e5a5}', '{"Members Only: The Storm Tapes","Untidy Draft About Barnacles","The Next Spring Tide","Awaiting Review: Sea Glass"}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (1, 20, 4, 'COMMENT', '{IMPORTED}', '{IMPORTED,IMPORTED,IMPORTED,IMPORTED}', '{7,13,14,24}', '{tidepool.example.com/6,tidepool.example.com/13,tidepool.example.com/15,tidepool.example.com/2}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (1, 24, 4, 'COMMENT', '{ORPHAN,IMPORTED}', '{ORPHAN,ORPHAN,IMPORTED,IMPORTED}', '{NULL,NULL,8,12}', '{tidepool.example.com/4,tidepool.example.com/5,tidepool.example.com/7,tidepool.example.com/12}', '{NULL,NULL,NULL,NULL}', '{"Its episode was not imported.","Its episode was not imported.",NULL,NULL}', '{NULL,NULL,NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (1, 28, 4, 'COMMENT', '{IMPORTED}', '{IMPORTED,IMPORTED,IMPORTED,IMPORTED}', '{16,17,18,9}', '{tidepool.example.com/17,tidepool.example.com/19,tidepool.example.com/21,tidepool.example.com/8}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (2, 4, 4, 'EPISODE', '{IMPORTED}', '{IMPORTED,IMPORTED,IMPORTED,IMPORTED}', '{129,130,131,132}', '{ep-0,ep-1,ep-2,ep-3}', '{"Episode 0","Episode 1","Episode 2","Episode 3"}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (2, 5, 1, 'EPISODE', '{IMPORTED}', '{IMPORTED}', '{133}', '{ep-4}', '{"Episode 4"}', '{NULL}', '{NULL}');
INSERT INTO public.ledger_batch VALUES (3, 2, 2, 'EPISODE', '{IMPORTED}', '{IMPORTED,IMPORTED}', '{257,258}', '{ep-0,ep-1}', '{"Episode 0","Episode 1"}', '{NULL,NULL}', '{NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (4, 4, 4, 'EPISODE', '{IMPORTED}', '{IMPORTED,IMPORTED,IMPORTED,IMPORTED}', '{385,386,387,388}', '{ep-0,ep-1,ep-2,ep-3}', '{"Episode 0","Episode 1","Episode 2","Episode 3"}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (4, 8, 4, 'EPISODE', '{IMPORTED}', '{IMPORTED,IMPORTED,IMPORTED,IMPORTED}', '{389,390,391,392}', '{ep-4,ep-5,ep-6,ep-7}', '{"Episode 4","Episode 5","Episode 6","Episode 7"}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}');
INSERT INTO public.ledger_batch VALUES (4, 12, 4, 'EPISODE', '{IMPORTED}', '{IMPORTED,IMPORTED,IMPORTED,IMPORTED}', '{393,394,395,396}', '{ep-8,ep-9,ep-10,ep-11}', '{"Episode 8","Episode 9","Episode 10","Episode 11"}', '{NULL,NULL,NULL,NULL}', '{NULL,NULL,NULL,NULL}');
INSERT INTO public.media_copy VALUES (2, false, 1, 1);
INSERT INTO public.media_file OVERRIDING SYSTEM VALUE VALUES (3, 2, 'http://127.0.0.1:42403/2c6f47d7c21549a3a4092c72b0e4c1f7.mp3', '127.0.0.1', 'ENCLOSURE', 'COPIED', 0, '2027-01-04 14:22:20.600036+00', NULL, 2502, 'ed1e8d9db28f4702b68eca2e56285393b70aaac3c84f4ab945170f779b3bf44b', 'audio/mpeg', NULL);
INSERT INTO public.media_file OVERRIDING SYSTEM VALUE VALUES (4, 2, 'http://127.0.0.1:42403/286cfd945d654521a156d408c8360c77.mp3', '127.0.0.1', 'ENCLOSURE', 'COPIED', 0, '2027-01-04 14:22:20.602454+00', NULL, 2085, '5029fe5e94e494be47b32f17cbf5947dd969212d425429ef5ba22d8af21fa209', 'audio/mpeg', NULL);
INSERT INTO public.media_file OVERRIDING SYSTEM VALUE VALUES (2, 2, 'http://127.0.0.1:42403/3731e71acd674a7eb9b1fe40a438d412.mp3', '127.0.0.1', 'ENCLOSURE', 'COPIED', 0, '2027-01-04 14:22:20.609091+00', NULL, 3336, '9a47a3df42d2df0636e1096af032881fe4f1e227cc8b1e8123eb05b1f7b02828', 'audio/mpeg', NULL);
INSERT INTO public.media_file OVERRIDING SYSTEM VALUE VALUES (1, 2, 'http://127.0.0.1:42403/c69ca065b53c4d2c92f87a453b6afcbe.mp3', '127.0.0.1', 'ENCLOSURE', 'COPIED', 0, '2027-01-04 14:22:20.604755+00', NULL, 3753, 'b0efc84cf9b1aaa072cff8e942ce8ec1a4cf9f5946a13fd1eab4fe74c74de613', 'audio/mpeg', NULL);
INSERT INTO public.person VALUES (4, 1, 'Wren Example', 'wren-example');
INSERT INTO public.person VALUES (10, 1, 'Moss Exémple', 'moss-exémple');
INSERT INTO public.qrtz_job_details VALUES ('castlift', 'import-slice', 'DEFAULT', NULL, 'io.castlift.imports.SliceJob', true, false, false, false, '\xaced0005737200156f72672e71756172747a2e4a6f62446174614d61709fb083e8bfa9b0cb020000787200266f72672e71756172747a2e7574696c732e537472696e674b65794469727479466c61674d61708208e8c3fbc55d280200015a0013616c6c6f77735472616e7369656e74446174617872001d6f72672e71756172747a2e7574696c732e4469727479466c61674d617013e62ead28760ace0200025a000564697274794c00036d617074000f4c6a6176612f7574696c2f4d61703b787000737200116a6176612e7574696c2e486173684d61700507dac1c31660d103000246000a6c6f6164466163746f724900097468726573686f6c6478703f40000000000010770800000010000000007800');
INSERT INTO public.qrtz_triggers VALUES ('castlift', '8c58b8cd053dc1c3', 'DEFAULT', 'import-slice', 'DEFAULT', NULL, 1799072538802, 1799072533802, 5, 'WAITING', 'SIMPLE', 1799072533802, 0, NULL, -1, '\x');
INSERT INTO public.qrtz_locks VALUES ('castlift', 'TRIGGER_ACCESS');
INSERT INTO public.qrtz_locks VALUES ('castlift', 'STATE_ACCESS');
INSERT INTO public.qrtz_scheduler_state VALUES ('castlift', '0dc41fc7-c4f4-4ad2-9d77-d79702baddf2', 1799072532465, 2000);
INSERT INTO public.qrtz_simple_triggers VALUES ('castlift', '8c58b8cd053dc1c3', 'DEFAULT', -1, 5000, 1);
INSERT INTO public.series VALUES (2, 1, NULL, 'The Tidepool Almanac', 'the-tidepool-almanac', NULL, 8);
INSERT INTO public.series VALUES (3, 1, 2, 'After Hours: Rockpools', 'after-hours-rockpools', 'Shorter late-night episodes.', 5);
INSERT INTO public.staged_record VALUES (4, 562949953421313, 385, 0, 'EPISODE', 734977721054916028, NULL, NULL, 'Episode 0', 'episode-0', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 122, 'ep-0', 'https://example.com/0.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421314, 386, 0, 'EPISODE', -2978691191615388372, NULL, NULL, 'Episode 1', 'episode-1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 122, 'ep-1', 'https://example.com/1.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421315, 387, 0, 'EPISODE', 4431454472066722162, NULL, NULL, 'Episode 2', 'episode-2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 122, 'ep-2', 'https://example.com/2.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421316, 388, 0, 'EPISODE', -3789606836676593570, NULL, NULL, 'Episode 3', 'episode-3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 122, 'ep-3', 'https://example.com/3.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421317, 389, 0, 'EPISODE', 8869114026629851600, NULL, NULL, 'Episode 4', 'episode-4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 122, 'ep-4', 'https://example.com/4.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421318, 390, 0, 'EPISODE', 8084856914869107347, NULL, NULL, 'Episode 5', 'episode-5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 122, 'ep-5', 'https://example.com/5.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421319, 391, 0, 'EPISODE', -394612579462233801, NULL, NULL, 'Episode 6', 'episode-6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 122, 'ep-6', 'https://example.com/6.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421320, 392, 0, 'EPISODE', -8591321329787546963, NULL, NULL, 'Episode 7', 'episode-7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 122, 'ep-7', 'https://example.com/7.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421321, 393, 0, 'EPISODE', 8000839788617299704, NULL, NULL, 'Episode 8', 'episode-8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 122, 'ep-8', 'https://example.com/8.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421322, 394, 0, 'EPISODE', -256189531074559947, NULL, NULL, 'Episode 9', 'episode-9', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 122, 'ep-9', 'https://example.com/9.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421323, 395, 0, 'EPISODE', 5736829228700973020, NULL, NULL, 'Episode 10', 'episode-10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-10', 'https://example.com/10.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421324, 396, 0, 'EPISODE', -2984180495122497690, NULL, NULL, 'Episode 11', 'episode-11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-11', 'https://example.com/11.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421325, 397, 0, 'EPISODE', -8398614889714012058, NULL, NULL, 'Episode 12', 'episode-12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-12', 'https://example.com/12.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421326, 398, 0, 'EPISODE', -8577640593658618946, NULL, NULL, 'Episode 13', 'episode-13', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-13', 'https://example.com/13.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421327, 399, 0, 'EPISODE', 3355648916280487194, NULL, NULL, 'Episode 14', 'episode-14', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-14', 'https://example.com/14.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421328, 400, 0, 'EPISODE', -7238951537259765406, NULL, NULL, 'Episode 15', 'episode-15', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-15', 'https://example.com/15.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421329, 401, 0, 'EPISODE', -4081234481743759798, NULL, NULL, 'Episode 16', 'episode-16', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-16', 'https://example.com/16.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421330, 402, 0, 'EPISODE', -2588442517705709174, NULL, NULL, 'Episode 17', 'episode-17', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-17', 'https://example.com/17.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421331, 403, 0, 'EPISODE', -6755651920477721179, NULL, NULL, 'Episode 18', 'episode-18', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-18', 'https://example.com/18.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421332, 404, 0, 'EPISODE', 628621066271625007, NULL, NULL, 'Episode 19', 'episode-19', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-19', 'https://example.com/19.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421333, 405, 0, 'EPISODE', 7222530369171866723, NULL, NULL, 'Episode 20', 'episode-20', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-20', 'https://example.com/20.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421334, 406, 0, 'EPISODE', -1479126720336520368, NULL, NULL, 'Episode 21', 'episode-21', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-21', 'https://example.com/21.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421335, 407, 0, 'EPISODE', -4815321733744366959, NULL, NULL, 'Episode 22', 'episode-22', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-22', 'https://example.com/22.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421336, 408, 0, 'EPISODE', -2697084453449753916, NULL, NULL, 'Episode 23', 'episode-23', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-23', 'https://example.com/23.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421337, 409, 0, 'EPISODE', 6740361799653075766, NULL, NULL, 'Episode 24', 'episode-24', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-24', 'https://example.com/24.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421338, 410, 0, 'EPISODE', 1677309682290674931, NULL, NULL, 'Episode 25', 'episode-25', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-25', 'https://example.com/25.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421339, 411, 0, 'EPISODE', -1516666134773887365, NULL, NULL, 'Episode 26', 'episode-26', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-26', 'https://example.com/26.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421340, 412, 0, 'EPISODE', 3384917587032316087, NULL, NULL, 'Episode 27', 'episode-27', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-27', 'https://example.com/27.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421341, 413, 0, 'EPISODE', 7673878513928383828, NULL, NULL, 'Episode 28', 'episode-28', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-28', 'https://example.com/28.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.staged_record VALUES (4, 562949953421342, 414, 0, 'EPISODE', 6241692439788354615, NULL, NULL, 'Episode 29', 'episode-29', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 125, 'ep-29', 'https://example.com/29.mp3', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.webhook OVERRIDING SYSTEM VALUE VALUES (1, 'http://127.0.0.1:42403/021b306aa8a64a749440a6e925e37a3f.xml', '{MEDIA_COMPLETED}', 'whsec_RmqCfW+6U66Ho0h8GRH1CD4wvB6hm05n5in0TcNwQg0=', '2027-01-04 14:22:09.359418+00');
INSERT INTO public.webhook_delivery OVERRIDING SYSTEM VALUE VALUES (1, 1, 'MEDIA_COMPLETED', NULL, NULL, NULL, '2027-01-04 14:22:10.682377+00', 'DELIVERED', 1, NULL, 200, NULL);
SELECT pg_catalog.setval('public.batch_id_seq', 1, true);
SELECT pg_catalog.setval('public.catalog_id', 512, true);
SELECT pg_catalog.setval('public.import_job_number_seq', 4, true);
SELECT pg_catalog.setval('public.lease_token', 4, true);
SELECT pg_catalog.setval('public.media_file_id_seq', 4, true);
SELECT pg_catalog.setval('public.show_id_seq', 4, true);
SELECT pg_catalog.setval('public.webhook_delivery_id_seq', 1, true);
SELECT pg_catalog.setval('public.webhook_id_seq', 1, true);
