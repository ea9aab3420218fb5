package io.castlift.web.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.Prerequisites;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Drives headless Chromium. Skips the calling test if Chromium is not on the PATH. */
final class Browser implements AutoCloseable {

    final ChromeDriver driver;
    private final String baseUrl;

    Browser(ApiClient client) {
        Optional<File> chromium = findExecutable("chromium", "chromium-browser", "google-chrome");
        Optional<File> chromedriver = findExecutable("chromedriver");
        Prerequisites.requireProgram("chromium", chromium.isPresent());
        Prerequisites.requireProgram("chromedriver", chromedriver.isPresent());
        var options = new ChromeOptions()
                .setBinary(chromium.get())
                .addArguments(
                        "--headless=new",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver.get())
                        .build(),
                options);
        baseUrl = client.baseUrl;
        emulateViewport(1100, "light");
    }

    Browser signIn() {
        openPath("/sign-in");
        typeText("[name=token]", ApiClient.TOKEN + Keys.ENTER);
        return assertText("Dashboard");
    }

    Browser openPath(String path) {
        driver.get(baseUrl + path);
        return this;
    }

    Browser openUrl(String url) {
        driver.get(url);
        return this;
    }

    Browser typeText(String selector, String keys) {
        retryUntilSuccess(() -> findElement(selector).sendKeys(keys));
        return this;
    }

    /**
     * Activates {@code selector} with the space key, which every control must support. First waits until htmx has
     * processed its last swap.
     */
    Browser pressControl(String selector) {
        retryUntilSuccess(() -> {
            assertThat(driver.findElements(By.cssSelector(".htmx-added, .htmx-settling")))
                    .isEmpty();
            findElement(selector).sendKeys(Keys.SPACE);
        });
        return this;
    }

    Browser replaceText(String selector, String keys) {
        retryUntilSuccess(() -> findElement(selector).clear());
        return keys.isEmpty() ? this : typeText(selector, keys);
    }

    Browser followLink(String selector) {
        return typeText(selector, Keys.ENTER.toString());
    }

    Browser assertValue(String selector, String value) {
        retryUntilSuccess(
                () -> assertThat(findElement(selector).getDomProperty("value")).isEqualTo(value));
        return this;
    }

    Browser assertTextIn(String selector, String... texts) {
        retryUntilSuccess(() -> assertThat(findElement(selector).getText()).contains(texts));
        return this;
    }

    Browser assertNoText(String... texts) {
        retryUntilSuccess(() -> assertThat(findElement("body").getText()).doesNotContain(texts));
        return this;
    }

    /** Waits until the image at {@code selector} has loaded, and returns its {@code src}. */
    String awaitImageUrl(String selector) {
        retryUntilSuccess(() -> assertThat(driver.executeScript(
                        "arguments[0].scrollIntoView(); return arguments[0].naturalWidth > 0", findElement(selector)))
                .isEqualTo(true));
        return findElement(selector).getDomAttribute("src");
    }

    Browser dismissDialog(String expectedText) {
        retryUntilSuccess(() -> assertThat(driver.switchTo().alert().getText()).contains(expectedText));
        driver.switchTo().alert().dismiss();
        return this;
    }

    Browser acceptDialog() {
        retryUntilSuccess(() -> driver.switchTo().alert().accept());
        return this;
    }

    Browser assertText(String... texts) {
        retryUntilSuccess(() -> assertThat(findElement("body").getText()).contains(texts));
        return this;
    }

    WebElement findElement(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /**
     * Asserts that the page fits a mobile viewport and shows no API JSON key. Saves a desktop light and a mobile dark
     * screenshot as {@code name} in {@code target/screenshots}.
     */
    Browser checkAndCapturePage(String name) {
        assertThat(driver.executeScript("return document.body.innerText")
                        .toString()
                        .replaceAll("whsec_\\S+|https?://\\S+", ""))
                .as(name)
                .doesNotContainPattern("\\b[a-z]+_[a-z_]+\\b");
        emulateViewport(390, "dark");
        assertThat(driver.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
                .as("%s fits a phone", name)
                .isEqualTo(true);
        saveScreenshot(name + "-phone");
        emulateViewport(1100, "light");
        saveScreenshot(name);
        emulateViewport(1100, "light");
        return this;
    }

    @Override
    public void close() {
        driver.quit();
    }

    private void emulateViewport(int width, String colorScheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 1100, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of(
                        "features",
                        List.of(
                                Map.of("name", "prefers-color-scheme", "value", colorScheme),
                                Map.of("name", "prefers-reduced-motion", "value", "reduce"))));
    }

    private void saveScreenshot(String name) {
        var size = (List<?>)
                driver.executeScript("scrollTo(0, 0); return [innerWidth, Math.min(2400, document.body.scrollHeight)]");
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", size.get(0), "height", size.get(1), "deviceScaleFactor", 1, "mobile", false));
        Uncheck.run(() -> Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES)));
    }

    private static void retryUntilSuccess(org.awaitility.core.ThrowingRunnable action) {
        ApiClient.awaitCondition()
                .atMost(Duration.ofSeconds(25))
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptions()
                .untilAsserted(action);
    }

    private static Optional<File> findExecutable(String... names) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(directory -> Stream.of(names).map(name -> new File(directory, name)))
                .filter(File::canExecute)
                .findFirst();
    }
}
