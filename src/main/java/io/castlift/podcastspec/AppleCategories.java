package io.castlift.podcastspec;

import java.util.List;
import java.util.Optional;

/** The categories of Apple Podcasts, which Spotify and most other directories use too. */
public final class AppleCategories {
    private static final List<List<String>> CATEGORY_TREES =
            """
            Arts|Books|Design|Fashion & Beauty|Food|Performing Arts|Visual Arts
            Business|Careers|Entrepreneurship|Investing|Management|Marketing|Non-Profit
            Comedy|Comedy Interviews|Improv|Stand-Up
            Education|Courses|How To|Language Learning|Self-Improvement
            Fiction|Comedy Fiction|Drama|Science Fiction
            Government
            Health & Fitness|Alternative Health|Fitness|Medicine|Mental Health|Nutrition|Sexuality
            History
            Kids & Family|Education for Kids|Parenting|Pets & Animals|Stories for Kids
            Leisure|Animation & Manga|Automotive|Aviation|Crafts|Games|Hobbies|Home & Garden|Video Games
            Music|Music Commentary|Music History|Music Interviews
            News|Business News|Daily News|Entertainment News|News Commentary|Politics|Sports News|Tech News
            Religion & Spirituality|Buddhism|Christianity|Hinduism|Islam|Judaism|Religion|Spirituality
            Science|Astronomy|Chemistry|Earth Sciences|Life Sciences|Mathematics|Natural Sciences|Nature|Physics|Social Sciences
            Society & Culture|Documentary|Personal Journals|Philosophy|Places & Travel|Relationships
            Sports|Baseball|Basketball|Cricket|Fantasy Sports|Football|Golf|Hockey|Rugby|Running|Soccer|Swimming|Tennis|Volleyball|Wilderness|Wrestling
            Technology
            True Crime
            TV & Film|After Shows|Film History|Film Interviews|Film Reviews|TV Reviews
            """.lines().map(line -> List.of(line.split("\\|", -1))).toList();

    private AppleCategories() {}

    /** Returns {@code name} if it is a main category, or else its parent category. Empty if Apple does not list it. */
    public static Optional<String> findMainCategory(String name) {
        return CATEGORY_TREES.stream()
                .filter(tree -> tree.contains(name))
                .map(tree -> tree.getFirst())
                .findFirst();
    }
}
