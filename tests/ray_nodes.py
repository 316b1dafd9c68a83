"""Run a head and one more node, of a core each: `python ray_nodes.py FOLDER PORT GPUS`.

A line of input kills the second node, and the end of input stops both. `ray start` joins no node over loopback.
"""

import os
import sys

from ray.cluster_utils import Cluster

folder, port, gpus = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
cluster, sizes = Cluster(), {"num_cpus": 1, "object_store_memory": 1 << 30}
os.environ["RESCATTER_CACHE"] = f"{folder}/head"
# A dead node is otherwise waited for during half a minute.
quick = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
cluster.add_node(**sizes, num_gpus=0, gcs_server_port=port, include_dashboard=False, _system_config=quick)
os.environ["RESCATTER_CACHE"] = f"{folder}/node"
node = cluster.add_node(**sizes, num_gpus=gpus)
print("Both nodes are up", flush=True)
for _ in sys.stdin:
    cluster.remove_node(node, allow_graceful=False)
cluster.shutdown()
