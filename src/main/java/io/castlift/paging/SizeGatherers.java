package io.castlift.paging;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Gatherer;

/** Groups stream elements into batches that are small enough to hold in memory. */
public final class SizeGatherers {
    private SizeGatherers() {}

    /** Ends each window at {@code maxCount} elements, or with the element at which the total size reaches {@code maxSize}. */
    public static <T> Gatherer<T, ?, List<T>> windowBySize(int maxCount, long maxSize, ToIntFunction<T> sizeFunction) {
        class Window {
            List<T> elements = new ArrayList<>();
            long size;

            boolean addElement(T element, Gatherer.Downstream<? super List<T>> downstream) {
                elements.add(element);
                size += sizeFunction.applyAsInt(element);
                return (size < maxSize && elements.size() < maxCount) || flushElements(downstream);
            }

            boolean flushElements(Gatherer.Downstream<? super List<T>> downstream) {
                List<T> completed = elements;
                elements = new ArrayList<>();
                size = 0;
                return completed.isEmpty() || downstream.push(completed);
            }
        }
        return Gatherer.<T, Window, List<T>>ofSequential(Window::new, Window::addElement, Window::flushElements);
    }
}
