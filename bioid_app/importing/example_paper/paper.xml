<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-written, with drawn figures. It describes no real experiment. -->
<article xmlns:xlink="http://www.w3.org/1999/xlink" article-type="research-article">
<front><article-meta>
<title-group><article-title>Model-written, not real: autophagy in mouse and human cells spares the nuclear pore</article-title></title-group>
<abstract><p>This paper is model-written, and describes no real experiment. Two unrelated proteins are called p62. In mouse fibroblasts that lack <italic>Atg5</italic>, the autophagy receptor p62 accumulates, and damaged mitochondria are not cleared by Parkin. In human cells, the nucleoporin p62 stays at the nuclear pore whether or not autophagy runs.</p></abstract>
</article-meta></front>
<body>
<sec><title>Results</title>
<p>We first compared wild-type and <italic>Atg5</italic><sup>−/−</sup> mouse embryonic fibroblasts (MEFs). Sequestosome 1 (p62), a receptor that autophagy consumes, was abundant in the mutant cells, which did not lipidate LC3 (Figure 1). Parkin still reached their mitochondria, but the outer membrane protein Tom20 persisted.</p>
<p>The livers of <italic>Atg7</italic><sup>fl/fl</sup> mice that express Cre in hepatocytes likewise held p62 in inclusions, together with Keap1 (Figure 2). <italic>Nqo1</italic>, a target of Nrf2, was induced, while the phosphorylation of ERK did not change.</p>
<p>We then turned to the nuclear pore of HeLa cells. The human nucleoporin p62 lines the central channel with NUP54. Depleting ATG5 changed neither its amount nor its place (Figure 3).</p>
<fig id="fig1"><label>Figure 1</label><caption><title>Mouse fibroblasts need Atg5 to clear p62.</title>
<p>(<bold>A</bold>) Immunoblot of p62 and LC3 in wild-type and <italic>Atg5</italic><sup>−/−</sup> MEFs. Gapdh is the loading control. (<bold>B</bold>) MEFs expressing GFP-Parkin were treated with CCCP and stained for Tom20.</p></caption>
<graphic xlink:href="figure1.png"/></fig>
<fig id="fig2"><label>Figure 2</label><caption><title>The mouse liver responds in the same way.</title>
<p>(<bold>A</bold>) Livers of <italic>Atg7</italic><sup>fl/fl</sup> mice with and without Cre, blotted for p62, Keap1 and ERK. (<bold>B</bold>) <italic>Nqo1</italic> mRNA in the same mice.</p></caption>
<graphic xlink:href="figure2.png"/></fig>
<fig id="fig3"><label>Figure 3</label><caption><title>Nuclear pores of human cells do not depend on autophagy.</title>
<p>(<bold>A</bold>) HeLa cells stained for p62 at the nuclear envelope, after siRNA against ATG5. (<bold>B</bold>) FLAG-NUP54 precipitates p62 from HeLa cells. (<bold>C</bold>) Amount of p62 in each HeLa nucleus.</p></caption>
<graphic xlink:href="figure3.png"/></fig>
</sec>
<sec><title>Methods</title>
<p>MEFs were made from C57BL/6 mice. Mouse p62/Sqstm1 (UniProt Q64337) was detected with an antibody against its C terminus. The antibody against LC3 was raised to mouse Map1lc3b. A cDNA that encodes human Parkin (UniProt O60260) was cloned behind GFP. The antibody against ERK binds both Mapk1 and Mapk3.</p>
<p>In HeLa cells, human nucleoporin p62 (NUP62; UniProt P37198) was stained with an antibody against its rod domain. Human NUP54 was cloned with an N-terminal FLAG tag.</p>
</sec>
</body>
</article>
