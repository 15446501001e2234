"""One small network in each format of the network programs: Ann <-> Bob -> Zoë, and Dee alone."""

PAJEK = """% A comment
*Network Friends
*Vertices 4
 1 "Ann" 0.1 0.2
 2 Bob
 3 "Zoë" 0.5 0.5 ic Red
 4 "Dee"
*Arcs
 1 2 1 c Blue
 2 1
 2 3 2.5
 3 1 0
*Edges

"""
PAJEK_LISTS = '*vertices 4\n1 Ann\n2 Bob\n3 "Zoë"\n4 Dee\n*Arcslist\n2 3\n*Edgeslist\n1 2\n'
PAJEK_MATRIX = (
    "*Vertices 4\n1 Ann\n2 Bob\n3 Zoë\n4 Dee\n*Matrix\n0 1 0 0\n1 0 1 0\n0 0 0 0\n0 0 0 0"
)
PAJEK_PROJECT = """*Network Office
*Vertices 3
*Arcs :1 "likes"
1 2
*Edges :2 "works with"
1 3
2 3
*Partition team.clu
*Vertices 3
1
1
2
"""
DL = """DL
N=4
FORMAT = FULLMATRIX DIAGONAL ABSENT
LABELS:
Ann,Bob
"Zoë" Dee
DATA:
1 0 0
1 3 0 0 0 0
0 0 0
"""
DL_EMBEDDED = """dl n = 4, labels embedded
data:
Bob Ann Zoë Dee
Ann 1 0 0 0
Bob 0 1 1 0
Zoë 0 0 0 0
Dee 0 0 0 0
"""
DL_EDGES = "dl n=4 format=edgelist1\nlabels:\nAnn Bob Zoë Dee\ndata:\n1 2\n2 1 1.5\n2 3\n3 1 0\n"
DL_NODES = "DL N=4 FORMAT=NODELIST1 LABELS EMBEDDED DATA:\nAnn Bob\nBob Ann Zoë\nDee\n"
DL_STACKED = """DL N=3 NM=2
FORMAT = LOWERHALF
LEVEL LABELS:
LIKES
AVOIDS
DATA:
0
1 0
1E38 1 0
0
0 0
1 0 0
"""
GML = """Creator "someone"
graph [
  directed 1
  # A comment with a " in it
  node [ id 1 label "Ann" age 21 graphics [ x 1.0 ] ]
  node [ id 2 label "Bob" age NaN ]
  node [ id 3 label "Zoë" ]
  node [ id 4 label "Dee" ]
  edge [ source 1 target 2 ]
  edge [ source 1 target 2 ]
  edge [ source 2 target 1 value 2 ]
  edge [ source 2 target 3 ]
  edge [ source 3 target 3 ]
  edge [ source 3 target 1 value 0 ]
]
"""
GRAPHML = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="a" for="node" attr.name="age" attr.type="int"><default>30</default></key>
  <key id="w" for="edge" attr.name="weight" attr.type="double"/>
  <graph edgedefault="directed">
    <node id="Ann"><data key="a">21</data></node><node id="Bob"/><node id="Zoë"/><node id="Dee"/>
    <edge source="Ann" target="Bob" directed="false"/>
    <edge source="Bob" target="Zoë"/>
    <edge source="Zoë" target="Ann"><data key="w">0</data></edge>
  </graph>
</graphml>
"""
GEXF = """<gexf xmlns="http://gexf.net/1.3" version="1.3">
  <graph defaultedgetype="directed">
    <attributes class="node"><attribute id="0" title="age" type="integer"/></attributes>
    <nodes>
      <node id="Ann" label="Ann"><attvalues><attvalue for="0" value="21"/></attvalues></node>
      <node id="Bob" label="Bob"/><node id="Zoë" label="Zoë"/><node id="Dee" label="Dee"/>
    </nodes>
    <edges>
      <edge id="0" source="Ann" target="Bob" type="mutual"/>
      <edge id="0" source="Bob" target="Zoë" weight="2"/>
    </edges>
  </graph>
</gexf>
"""

SAME_NETWORK = {
    "arcs.net": PAJEK,
    "lists.net": PAJEK_LISTS,
    "matrix.txt": PAJEK_MATRIX,
    "matrix.dat": DL,
    "embedded.dl": DL_EMBEDDED,
    "edges.txt": DL_EDGES,
    "nodes.DL": DL_NODES,
    "friends.gml": GML,
    "friends.xml": GRAPHML,
    "friends.gexf": GEXF,
}
