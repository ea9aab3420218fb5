package io.castlift.source.rss;

import com.rometools.rome.feed.module.Extendable;
import com.rometools.rome.feed.module.Module;
import com.rometools.rome.feed.rss.Description;
import com.rometools.rome.feed.rss.Item;
import com.rometools.rome.io.impl.RSS20Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jdom2.Element;
import org.jdom2.Namespace;

/**
 * Exposes ROME's parser for a single item, because its public methods need the whole feed in memory. It parses no date:
 * it looks for {@code pubDate}, and element names are lowercase.
 */
final class RomeItemParser extends RSS20Parser {
    private static final RomeItemParser INSTANCE = new RomeItemParser();

    private RomeItemParser() {}

    static Item parseItem(Element item) {
        return INSTANCE.parseItem(item, item, Locale.ROOT);
    }

    /** The inherited method re-serializes child markup, which would change the stored text. */
    @Override
    protected Description parseItemDescription(Element root, Element element) {
        var description = new Description();
        description.setValue(element.getText());
        return description;
    }

    /** Skips ROME's modules, which convert an invalid value to 0, so that no warning could quote it. */
    @Override
    protected List<Module> parseItemModules(Element item, Locale locale) {
        return new ArrayList<>();
    }

    /** The inherited method detaches the elements that it returns from {@code item}. */
    @Override
    protected List<Element> extractForeignMarkup(Element item, Extendable target, Namespace namespace) {
        return new ArrayList<>();
    }
}
