import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.carrot2.clustering.ClusteringAlgorithm;
import org.carrot2.clustering.Document;
import org.carrot2.clustering.lingo.LingoClusteringAlgorithm;
import org.carrot2.clustering.stc.STCClusteringAlgorithm;
import org.carrot2.language.LanguageComponents;

/** Reads an algorithm, a query, a count and each document's title and text, a line each. Answers in milliseconds. */
public class Carrot2Timer {
  public static void main(String[] arguments) throws Exception {
    LanguageComponents english = LanguageComponents.loader().limitToLanguages("English").load().language("English");
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String name; (name = lines.readLine()) != null; ) {
      String query = lines.readLine();
      List<Document> documents = new ArrayList<>();
      for (int left = Integer.parseInt(lines.readLine()); left > 0; left--) {
        String title = lines.readLine(), text = lines.readLine();
        documents.add(
            fields -> {
              fields.accept("title", title);
              fields.accept("text", text);
            });
      }
      long start = System.nanoTime();
      if (algorithm(name, query).cluster(documents.stream(), english).isEmpty()) {
        throw new IllegalStateException(name + " found no cluster.");
      }
      System.out.println((System.nanoTime() - start) / 1e6);
    }
  }

  private static ClusteringAlgorithm algorithm(String name, String query) {
    if (name.equals("STC")) {
      STCClusteringAlgorithm stc = new STCClusteringAlgorithm();
      stc.queryHint.set(query);
      return stc;
    }
    LingoClusteringAlgorithm lingo = new LingoClusteringAlgorithm();
    lingo.queryHint.set(query);
    return lingo;
  }
}
