package io.castlift;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleNameEndingWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.castlift.catalog.Shows;
import io.castlift.feed.FeedBulkImporter;
import jakarta.persistence.EntityManager;
import java.lang.annotation.Annotation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Enforces the layers, the role suffixes and the dependencies between packages. */
class StructureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.castlift");

    private static final DescribedPredicate<JavaClass> CONTROLLERS = hasRole("Controller");
    private static final DescribedPredicate<JavaClass> REPOSITORIES = hasRole("Repository");
    private static final DescribedPredicate<JavaClass> WEB_LAYER =
            belongTo(CONTROLLERS).or(resideInAnyPackage("io.castlift.web..", "io.castlift.security.."));

    @Test
    void forbidsPackageCycles() {
        slices().matching("io.castlift.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    /** {@link Shows} and {@link FeedBulkImporter} are exempt, because add-ons use those names. */
    @ParameterizedTest
    @CsvSource({
        "org.springframework.stereotype.Controller, Controller",
        "org.springframework.stereotype.Service, Service",
        "org.springframework.stereotype.Repository, Repository",
        "org.springframework.boot.context.properties.ConfigurationProperties, Properties"
    })
    void requiresRoleSuffix(Class<? extends Annotation> stereotype, String suffix) {
        classes()
                .that()
                .areMetaAnnotatedWith(stereotype)
                .and(not(belongToAnyOf(Shows.class, FeedBulkImporter.class)))
                .should()
                .haveSimpleNameEndingWith(suffix)
                .check(PRODUCT);
    }

    @Test
    void requiresExceptionSuffix() {
        classes()
                .that()
                .areAssignableTo(Throwable.class)
                .should()
                .haveSimpleNameEndingWith("Exception")
                .check(PRODUCT);
    }

    /** The matchers are exempt, because their algorithms are set-based SQL. */
    @Test
    void restrictsSqlToRepositories() {
        noClasses()
                .that(not(belongTo(REPOSITORIES)))
                .and()
                .resideOutsideOfPackages("io.castlift.database", "io.castlift.imports.matching")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(
                        JdbcClient.class, JdbcTemplate.class, NamedParameterJdbcTemplate.class, EntityManager.class)
                .check(PRODUCT);
    }

    @Test
    void forbidsRepositoryCallsFromWebLayer() {
        noClasses().that(WEB_LAYER).should().accessClassesThat(REPOSITORIES).check(PRODUCT);
    }

    @Test
    void forbidsServiceCallsFromRepositories() {
        noClasses()
                .that(belongTo(REPOSITORIES))
                .should()
                .accessClassesThat(hasRole("Service").or(JavaClass.Predicates.equivalentTo(Shows.class)))
                .check(PRODUCT);
    }

    @Test
    void restrictsRequestAndSecurityContextToWebLayer() {
        noClasses()
                .that(not(WEB_LAYER))
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "jakarta.servlet..",
                                "org.springframework.security.core..",
                                "org.springframework.web.context..")
                        .or(JavaClass.Predicates.assignableTo(org.springframework.http.HttpStatusCode.class))
                        .or(CONTROLLERS)
                        .or(resideInAnyPackage("io.castlift.web..")))
                .check(PRODUCT);
    }

    @Test
    void forbidsEngineDependenciesOnFormatsAndFeatures() {
        noClasses()
                .that()
                .resideInAPackage("io.castlift.imports..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                        "io.castlift.source.*",
                        "io.castlift.feed..",
                        "io.castlift.batch..",
                        "io.castlift.media..",
                        "io.castlift.export..",
                        "io.castlift.cutover..",
                        "io.castlift.webhook.."))
                .check(PRODUCT);
    }

    @Test
    void forbidsSourceDependenciesOnHttpClientAndDatabase() {
        noClasses()
                .that()
                .resideInAPackage("io.castlift.source..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.castlift.http", "io.castlift.database", "io.castlift.catalog..", "io.castlift.imports..")
                .check(PRODUCT);
    }

    private static DescribedPredicate<JavaClass> hasRole(String suffix) {
        return simpleNameEndingWith(suffix).and(resideInAnyPackage("io.castlift.."));
    }
}
